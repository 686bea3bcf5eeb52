"""Closed classes of French and English words that decide what a title may leave out."""


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NEGATIONS = _set(
    "not n't no never nor neither without nobody nothing none hardly barely scarcely rarely seldom "
    "ne n' pas non jamais aucun aucune aucuns aucunes sans ni guère rarement rien nul nulle"
)
# Words without which a statement claims more, or something else, than the text does.
HEDGES = _set(
    "alleged allegedly reportedly suspected possible possibly probable probably perhaps maybe apparently apparent "
    "supposed supposedly likely unlikely potential potentially presumed presumably purported purportedly would-be "
    "almost nearly only fake false former attempted failed proposed planned unconfirmed so-called partly partially "
    "temporarily few little soon "
    "présumé présumée présumés présumées supposé supposée supposés supposées possibles probables probablement "
    "peut-être apparemment vraisemblablement possiblement éventuel éventuelle éventuels éventuelles éventuellement "
    "potentiel potentielle potentiels potentielles potentiellement prétendu prétendue prétendument soi-disant "
    "presque quasiment quasi faux fausse fausses ancien ancienne anciens anciennes futur future futurs futures "
    "seulement partiellement provisoirement temporairement peu mal trop bientôt environ doute "
    "soupçonné soupçonnée soupçonnés soupçonnées factice factices"
)
# They make the whole sentence someone's claim, or a condition.
SOURCES = _set("according selon")
POSSESSIVES = _set("son sa ses leur leurs")
FRAMING = _set("que qu' dont that whether")
CONDITIONS = _set("unless if si sauf")
# The first kind of verb reports a fact that stands alone as a headline; after any other, the speaker must stay.
ANNOUNCING = _set(
    "announced confirmed revealed annoncé annonce annoncent annonçait indiqué indique indiquent appris "
    "révèle révélé montré montre découvert found showed shows "
    "confirmé confirme précisé précise constaté a-t-on rapporte rapporté rapportent expliqué explique rappelle rappelé"
)
CLAIMING = _set(
    "said says say claimed claims claim reported reports told believe believes suggests warned warns "
    "affirme affirmé affirment déclare déclaré estime estimé estiment assure assuré assurent "
    "dit prétend juge jugé prévient prévenu accuse croit avance écrit"
)
SPEAKING = ANNOUNCING | CLAIMING
WEEKDAYS = _set(
    "monday tuesday wednesday thursday friday saturday sunday lundi mardi mercredi jeudi vendredi samedi dimanche"
)
FRENCH_MONTHS = _set("janvier février mars avril mai juin juillet août septembre octobre novembre décembre")
TIMES = (
    WEEKDAYS
    | FRENCH_MONTHS
    | _set(
        "january february april june july august september "
        "october november december today tomorrow yesterday tonight morning afternoon evening night week weeks weekend "
        "day days month months year years hour hours minute minutes time moment now earlier recently am pm a.m. p.m. "
        "aujourd'hui demain hier matin matinée soir soirée nuit après-midi midi "
        "semaine semaines week-end jour jours journée mois an ans année années heure heures h fois temps veille"
    )
)
# Nouns that say nothing without their complement.
LIGHT_NOUNS = _set(
    "number lot lots couple part kind sort type series set group bit one rest end copy list piece majority half "
    "percent % dozens hundreds thousands millions million billion thing things way fact case order behalf regard "
    "regards respect addition attention thanks question questions look idea anything something stuff guys "
    "nombre partie série sorte type ensemble plupart moitié tiers quart dizaine dizaines douzaine quinzaine vingtaine "
    "trentaine quarantaine cinquantaine centaine centaines millier milliers milliard milliards objet suite cours "
    "cadre issue occasion fin début lieu cause raison fait chose choses part sujet titre sein côté bord terme mise "
    "prise âge large moyen cas compte un une pièce pièces copie monsieur madame mail email e-mail message courriel"
)
# Mostly parts of a preposition ("à l'aide de", "on behalf of"), so no title is built around one.
NEVER_HEADS = {
    "en": _set(
        "lot lots couple kind sort bit one ones rest fact case behalf regard regards respect addition attention "
        "thanks thank look anything something stuff guys thing things way front favor light spite lieu part howdy "
        "folks fyi attached enclosed following please opportunity exception liberty"
    ),
    "fr": _set(
        "aide suite sujet cours cadre issue occasion sein côté bord lieu cause raison âge large moyen cas compte "
        "terme micro instar égard encontre abri biais bout niveau matière direction vue faveur face travers milieu "
        "origine objet part fait plupart monsieur madame bonjour merci voici attention exception"
    ),
}
# "The minister Ann Roy" is Ann Roy. "The lawyer", "the spokesman" or "the mother" may be someone else's.
ROLES = _set(
    "president minister secretary senator governor mayor chancellor leader actor actress singer writer player coach "
    "président présidente ministre secrétaire député députée sénateur sénatrice maire chancelier chancelière chef "
    "patron patronne acteur actrice chanteur chanteuse animateur animatrice journaliste écrivain réalisateur "
    "réalisatrice comédien comédienne candidat candidate humoriste joueur joueuse directeur directrice pdg "
    "porte-parole attaquant entraîneur sélectionneur rappeur présentateur présentatrice chroniqueur eurodéputé"
)
FIRMS = _set("géant groupe fabricant constructeur société marque compagnie entreprise enseigne opérateur laboratoire")
LEGAL_FORMS = _set("corp corporation inc incorporated llc llp l.l.c l.p ltd plc sa sas sarl gmbh")
DEMONSTRATIVES = _set("this these ce cet cette ces")
POINTING_BACK = DEMONSTRATIVES | POSSESSIVES | _set("that those his her its their")
# "The incident" stands for what another sentence tells.
SHELL_NOUNS = _set(
    "incident accident drame faits scène affaire histoire sujet problème décision information verdict phénomène "
    "annonce mesure jugement scénario situation question résultat choses polémique événement"
)
# They mark a sentence that adds to the news, and is not the news.
CONNECTIVES = _set("also however anyway également aussi ensuite mais notamment déjà ailleurs toutefois")
BUT = _set("but however mais pourtant cependant")
# No title ends on one of these.
FUNCTION_WORDS = _set(
    "a an the of to in on at by for with from and or but as that which who if than into about is are was were be "
    "been has have had will would can could should my your our their his her its this these those i we i'm i'll "
    "le la les l' un une des du de d' à au aux en dans sur sous par pour avec sans chez et ou mais que qu' qui dont "
    "si ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs est sont a ont ne n' se s' "
    "je j' il elle ils elles entre vers contre"
)
DEFINITE = _set("the le la les l' du au aux")
INDEFINITE = _set("a an un une")
# These take another form before a vowel.
VOWEL_SENSITIVE = _set(
    "a an le la l' de d' du au que qu' ne n' se s' ce cet ma mon sa son nouvel nouveau bel beau vieil vieux"
)
NEVER_FIRST = _set("and or but of that which 's s n't et ou mais que qu' dont")
GREETINGS = _set("dear hello hi howdy regards sincerely bonjour bonsoir cordialement")
OF = _set("de d' du des of")
NAME_LINKS = OF | _set("van von el al ben &")
AVOIR = _set("a ont avait avaient aurait auraient avoir")
MODALS = _set("could may might would should must can")
# Whatever follows "without" or "pas de" is absent.
DENYING = _set("no without neither nor aucun aucune sans ni pas plus jamais")
