"""The rules that no candidate may break, whatever the shortener proposes."""

import re

import pytest

from skimtag import Titler
from skimtag.text.words import words
from skimtag.titles.attribution import attribution
from skimtag.titles.candidates import candidates
from skimtag.titles.claims import keeps_the_claim
from skimtag.titles.grammar import FUNCTION_WORDS
from skimtag.titles.shortener.network import starter_shortener
from skimtag.titles.shortener.search import Lead
from skimtag.titles.surface import with_paired_marks, write
from skimtag.titles.syntax import is_broken
from skimtag.titles.titler import read_lead

pytestmark = pytest.mark.usefixtures("pipelines")


def every_candidate(text, lang, kind="article"):
    """Far more than a titler weighs: each token in turn is pushed out of the title."""
    parse = read_lead(text, lang, kind).parse
    lead, tokens = Lead(starter_shortener(), parse), range(len(parse.tokens))
    paths = [path for out in (None, *tokens) for path in lead.shorten(12, [-30 * (at == out) for at in tokens], 64)]
    return list(candidates(parse, paths, kind, 12))


def shortening(marked, lang):
    """The parse of a sentence, and its tokens outside the square brackets."""
    is_kept = [at % 2 == 0 for at, part in enumerate(re.split(r"[][]", marked)) for _ in part]
    parse = read_lead(re.sub(r"[][]", "", marked), lang, "article").parse
    return parse, [index for index, token in enumerate(parse.tokens) if is_kept[token.start]]


@pytest.mark.parametrize(
    ("marked", "lang", "is_true"),
    [
        ("[The senate has rejected the ]ban on pesticides[.]", "en", False),
        ("[The senate has passed the ]ban on pesticides[.]", "en", True),
        ("[Le gouvernement renonce à la ]hausse de la taxe[.]", "fr", False),
        ("[Le gouvernement confirme la ]hausse de la taxe[.]", "fr", True),
        ("[Les pêcheurs comptaient sur ]une baisse de la taxe[.]", "fr", False),
        ("Un hangar [dont le maire n'a pas donné l'adresse ]a brûlé à Roybon[.]", "fr", True),
        ("Un hangar [qui date de 1930 n']a [pas ]brûlé à Roybon[.]", "fr", False),
        ("Le pont [qui enjambe la Galaure ne ]rouvrira [pas ]en mai[.]", "fr", False),
        ("[Il avait toujours refusé de parler, mais ]Paul Roy a répondu au juge[.]", "fr", True),
        ("[Il n'est pas vrai que, mardi, ]Paul Roy a répondu au juge[.]", "fr", False),
        ("[Le maire a démenti la rumeur selon laquelle, mardi, ]Paul Roy a vendu la piscine[.]", "fr", False),
        ("Le pont semble solide[. Pourtant, il se fissure.]", "fr", False),
        ("Le pont semble solide[. Il a cent ans.]", "fr", True),
        ("[Le chauffeur de la ministre du Logement ]Anne Roy a été arrêté à Roybon[.]", "fr", False),
        ("[La ministre du Logement ]Anne Roy a été reçue à Roybon[.]", "fr", True),
        ("Le car [a freiné lorsque le pont a tremblé et ]s'est effondré[.]", "fr", False),
        ("Le car [a quitté la route et ]s'est renversé[.]", "fr", True),
        ("[Le préfet est clair : soit ]le maire rouvre la piscine[, soit il paie une amende.]", "fr", False),
        ("Les élus [qui seraient absents lundi ]perdront leur indemnité[.]", "fr", False),
        ("Le maire a commandé une étude[ pour savoir si le toit tiendra.]", "fr", True),
        ("Le maire commandera une étude[ si le toit tient.]", "fr", False),
        ("[Si la pluie a gêné les coureurs, ]Anne Roy s'est imposée à Roybon[.]", "fr", True),
        ("[Le procureur a requis ]la fermeture de la piscine[.]", "fr", False),
        ("[Roybon a failli subir ]une crue de la Galaure[.]", "fr", False),
        ("La piscine de Roybon [resterait ]fermée en juin[.]", "fr", False),
        ("Do not send the lease[ to Anne Roy.]", "en", False),
        ("Do not send the lease[.]", "en", True),
        ("[La ]fermeture de la piscine[, un temps prévue, n'aura finalement pas lieu.]", "fr", False),
        ("[Le ]dialogue avec le maire[ est rompu.]", "fr", False),
        ("[Le ]dialogue avec le maire[ est permanent.]", "fr", True),
        ("[Paul Roy pêche quand ]il ne dirige pas la mairie[.]", "fr", False),
        ("La piscine rouvrira en juin[, seulement si la région paie le toit.]", "fr", False),
        ("Le pont de Roybon [semble ]solide[.]", "fr", False),
        ("Le pont de Roybon [est ]fermé[.]", "fr", True),
        ("The bridge at Roybon [seems ]safe[.]", "en", False),
        ("[They reached no ]agreement on prices[.]", "en", False),
        ("[Le maire aurait aimé que ]la cour condamne le promoteur[.]", "fr", False),
        ("[Le maire a annoncé que ]la cour condamne le promoteur[.]", "fr", True),
        ("[Analysts doubt that ]the bank will cut rates[.]", "en", False),
        ("Le stade sera prêt en juin[ ?]", "fr", False),
        ("Paul Roy [a-t-il une chance d'être ]élu maire de Lyon[ ? par la rédaction]", "fr", False),
        ("[Un film racontant ]la campagne sera tourné à Lyon[.]", "fr", False),
        ("[I need the ]lease signed by the owner[.]", "en", False),
        ("[Here is the ]lease signed by the owner[.]", "en", True),
        ("[Moins de ]quatre conducteurs sont en grève[.]", "fr", False),
        ("Moins de quatre conducteurs sont en grève[.]", "fr", True),
        ("Il y aurait plus de pluie dans le [nord que dans le ]sud[.]", "fr", False),
        ("Il y aurait plus de pluie dans le nord[ que dans le sud.]", "fr", True),
        ("Le maire [a annoncé que deux hommes ont été ]arrêtés à Lyon[.]", "fr", False),
        ("[Un vice de forme pourrait entraîner ]le renvoi du procès[.]", "fr", False),
        ("[La préfecture a levé ]l'alerte aux crues[.]", "fr", False),
        ("Un homme [accusé d'avoir ]volé un tableau à Lyon[ est jugé.]", "fr", False),
        ("Le maire [sera ]entendu par un juge[.]", "fr", False),
        ("Le maire [a été ]entendu par un juge[.]", "fr", True),
        ("Paul Roy [pourrait être ]candidat à Lyon[.]", "fr", False),
        ("The bridge [will be ]closed to lorries[.]", "en", False),
        ("Le maire a été condamné à un an de prison[ avec sursis.]", "fr", False),
        ("Le maire a été condamné[ à un an de prison avec sursis.]", "fr", True),
        ("Ses propos sont [moins ]clairs[.]", "fr", False),
        ("[L'avant ]dernière étape du Tour[ est courte.]", "fr", False),
        ("Le chanteur n'a pas quitté le pays[ pour des raisons fiscales.]", "fr", False),
        ("Le chanteur a quitté le pays[ pour des raisons fiscales.]", "fr", True),
        ("Le train arrive [rarement ]à l'heure[.]", "fr", False),
        ("[La police cherche au cas où ]le voleur aurait fui dans les bois[.]", "fr", False),
        ("Le meurtrier [présumé ]a été arrêté[.]", "fr", False),
        ("The [alleged ]killer was arrested[.]", "en", False),
        ("The [young ]killer was arrested[.]", "en", True),
        ("The bank [could ]cut rates[.]", "en", False),
        ("[A man who had threatened his ]neighbour was arrested[.]", "en", False),
        ("A man [who had threatened his neighbour ]was arrested[.]", "en", True),
        ("[Les pompiers ont éteint ]le feu [qui ]a ravagé l'usine[.]", "fr", True),
        ("[Les pompiers ont éteint ]le feu [allumé par un homme qui ]a pris la fuite[.]", "fr", False),
        ("[We write to inform you that ]your mailbox is full[.]", "en", True),
        ("[We cannot confirm that ]your mailbox is full[.]", "en", False),
        ("The lease [needs ]to be signed[.]", "en", True),
        ("The lease [does not need ]to be signed[.]", "en", False),
        ("[I have a few ]questions about the lease[.]", "en", True),
        ("[Few ]tenants signed the lease[.]", "en", False),
        ("[La marque a levé le voile sur ]un vélo électrique[.]", "fr", True),
        ("[Le maire a annoncé lundi matin à la radio que ]la piscine rouvrira en mai[.]", "fr", True),
        ("[Le maire a nié lundi matin à la radio que ]la piscine rouvrira en mai[.]", "fr", False),
        ("[Le maire n'a pas confirmé lundi que ]la piscine rouvrira en mai[.]", "fr", False),
        ("[Chargé de repeindre le mur du stade, ]le maçon a gagné au loto[.]", "fr", True),
        ("[Le maire redoute que, faute de clôture, ]le troupeau prenne la fuite[.]", "fr", False),
        ("[Kindly do not, for any reason at all, ]unplug the freezer[.]", "en", False),
        ("[Tidy the lab but not, for any reason at all, ]unplug the freezer[.]", "en", False),
        ("[D'habitude, après les vendanges, ]le gymnase est fermé[.]", "fr", False),
        ("Le maire n'a jamais paru [aussi ]fort[.]", "fr", False),
        ("Le pont [était sur le point d'être ]rouvert aux camions[.]", "fr", False),
        ("La piscine du village [est loin d'être ]réparée[.]", "fr", False),
        ("[Après les vendanges, ]le gymnase est fermé[.]", "fr", True),
        ("Réunion de lundi[ annulée], le client est malade[.]", "fr", False),
        ("[C'est sous la pluie que ]le maire a inauguré la piscine[.]", "fr", True),
        ("[C'est à la condition que ]le maire inaugure la piscine[.]", "fr", False),
        ("[Si la pluie a gêné les coureurs, ]Anne Roy a gagné la course[.]", "fr", True),
        ("[Si la pluie gêne les coureurs, ]Anne Roy gagnera la course[.]", "fr", False),
        ("[If you do not mind, ]the crew will paint the hall[.]", "en", True),
        ("[If you do not pay, ]the crew will leave the hall[.]", "en", False),
        ("[Les élus ont réclamé lundi la ]démission du maire[.]", "fr", False),
        ("[Les élus ont appris lundi la ]démission du maire[.]", "fr", True),
        ("[The unions called for the ]closure of the mine[.]", "en", False),
        ("[Anne Roy a demandé à ce que les ]gardiens du parc [soient ]augmentés[.]", "fr", False),
        ("Les chiens [non tenus en laisse ]sont interdits au parc[.]", "fr", False),
        ("On peut pêcher dans le canal[, mais pas la nuit.]", "fr", False),
        ("[Cet été est le dernier pendant lequel ]la baignade sera gratuite[.]", "fr", False),
        ("[Il y a eu un orage pendant lequel ]la foudre a frappé le clocher[.]", "fr", True),
        ("Le pont a rouvert[ peu avant midi.]", "fr", True),
        ("Le prix revient [au maire et non ]au préfet[.]", "fr", False),
    ],
)
def test_a_shortening_is_refused_if_it_claims_something_else(marked, lang, is_true):
    assert keeps_the_claim(*shortening(marked, lang), "article") == is_true


@pytest.mark.parametrize(
    ("marked", "lang", "title"),
    [
        ("Le maire visite l'[ancienne ]école[.]", "fr", "Le maire visite l'école"),
        ("Le maire visite l'[ancien ]collège[.]", "fr", None),
        ("The town opens a [new ]office[.]", "en", None),
        ("Le maire a beau chercher un maçon[, le toit fuit.]", "fr", None),
        ("Paul Roy, le maire de Roybon a vendu la piscine[.]", "fr", None),
        ("À Roybon, le maire a vendu la piscine[.]", "fr", "À Roybon, le maire a vendu la piscine"),
        ('The mayor is "very happy" with the plan[.]', "en", 'The mayor is "very happy" with the plan'),
        ('The mayor is "[very ]happy" with the plan[.]', "en", None),
        ("Le député estime que la hausse des loyers[ est une erreur.]", "fr", None),
        ("Anne Roy, the mayor of Leeds[,] resigns[.]", "en", None),
        ("[An ]earthquake and a landslide hit the town[.]", "en", None),
        ("[Anne Roy et ]Paul Roy ont signé le bail[.]", "fr", None),
        ("[Anne Roy est partie et ]Paul Roy a signé le bail[.]", "fr", "Paul Roy a signé le bail"),
        ("Le pont sera fermé entre le lundi[ et le jeudi.]", "fr", None),
        ("La marque dévoilera [le 8 mai ]prochain un vélo[.]", "fr", None),
        ("[Le pays compte 93 ]500 chômeurs de plus[.]", "fr", None),
        ("La firme supprime 5 [122 ]postes[.]", "fr", None),
        ("La firme supprime 5 122 postes[.]", "fr", "La firme supprime 5 122 postes"),
        ("The firm owes three [million ]dollars[.]", "en", None),
        ("[La ]natalité poursuit sa baisse[.]", "fr", None),
        ("Le maire inaugure[ en avril], la piscine[.]", "fr", None),
        ("La vitesse passe de dix nœuds[ à sept.]", "fr", None),
        ("Per my voice mail[, the lease is signed.]", "en", None),
        ("Prices rose by 12[%.]", "en", None),
        ("Le maire a reçu [mardi ]5 mai les commerçants[.]", "fr", None),
        ("Le maire a reçu [mardi 5 mai ]les commerçants[.]", "fr", "Le maire a reçu les commerçants"),
        ("Le maire a promis [lundi ]deux ans de travaux[.]", "fr", "Le maire a promis deux ans de travaux"),
        ("[Voici le ]courrier sur le sinistre n°[ 24.]", "fr", None),
        ("Le gymnase [et le stade ont été ]rouverts au public[.]", "fr", None),
        ("Le pont et le quai [ont été ]rouverts[.]", "fr", "Le pont et le quai rouverts"),
        ("[The keys held by Ann, Paul and ]Tom are still missing[.]", "en", None),
        ("Ann [and I ]painted the boiler room[.]", "en", None),
        ("Le maire [est ]revenu sur son bilan[.]", "fr", None),
        ("Anne Roy a annoncé [lundi ]au maire[ qu'elle partait.]", "fr", None),
        ("Anne Roy a annoncé [lundi ]au maire son départ[.]", "fr", "Anne Roy a annoncé au maire son départ"),
        ("[Voici la ]numérisation de l'état[ civil.]", "fr", None),
        ("[Voici la ]numérisation de l'état civil[.]", "fr", "Numérisation de l'état civil"),
        ("Le maire fait repaver le quai[ Roybon.]", "fr", None),
        ("Le maire a répondu au préfet[ non]", "fr", "Le maire a répondu au préfet"),
        ("La ville rejette ses eaux[ non filtrées.]", "fr", None),
        ("[Vous verrez quelqu']un en blanc dans le jardin[.]", "fr", None),
        ("[La maire ]UDV de Roybon a fermé la piscine[.]", "fr", None),
        ("Le vaccin permet non seulement de guérir[, mais aussi de protéger.]", "fr", None),
        ("Le conseil s'est livré à de [longs ]débats[.]", "fr", None),
        ("Des élèves [ont ]bloqué le lycée[.]", "fr", None),
        ("Le lycée [a été ]bloqué par des élèves[.]", "fr", "Le lycée bloqué par des élèves"),
        ("Les chiens ne seront [plus ]admis au parc[.]", "fr", None),
        ("La préfecture a placé le Var[ en alerte.]", "fr", None),
        ("La préfecture a placé le Var en alerte[.]", "fr", "La préfecture a placé le Var en alerte"),
        ("Le palais est dans un tel état[ que le toit fuit.]", "fr", None),
        ("La barge [sur laquelle étaient ]posées les fusées a coulé[.]", "fr", None),
        ("Le maire présentera [samedi ]après-midi son budget[.]", "fr", None),
        ("[Ann is in ]charge of hiring[.]", "en", None),
        ("Deux élus [se sont ]insultés au conseil[.]", "fr", None),
        ("Le maire a profité de la foire[ pour lancer sa campagne.]", "fr", None),
        ("Anne Roy, ancienne maire de Roybon[, ]est décédée[.]", "fr", None),
        ("À Roybon, le maire[, furieux, ]a fermé la piscine[.]", "fr", "À Roybon, le maire a fermé la piscine"),
        ("The bins are emptied every [other ]week[.]", "en", None),
        ("Can you call the roofer on friday[.]", "en", "Can you call the roofer on Friday?"),
        ("[Here is the note ]I wrote for Ann[.]", "en", None),
        ("[Here is the ]note I wrote for Ann[.]", "en", "Note I wrote for Ann"),
        ("We met for approx[. three hours.]", "en", None),
        ("La fête du port a lieu[ ce dimanche.]", "fr", None),
        ("Paul Roy devient l'homme[ le plus riche du pays.]", "fr", None),
        ("La ville a publié sur son site, [mardi soir, ]une carte[.]", "fr", None),
        (
            "La ville a publié sur son site[, mardi soir,] une carte[.]",
            "fr",
            "La ville a publié sur son site une carte",
        ),
        ("Le maire [veut ]fermer l'école[.]", "fr", None),
        ("[Sur ]le site de la ville, le maire répond aux parents[.]", "fr", None),
        ("Anne Roy devient la nouvelle[ directrice du musée.]", "fr", None),
        ("[We meet at 9:00 ]AM in the boiler room[.]", "en", None),
        ("[Le ministre a appelé ]les banques à prêter aux artisans[.]", "fr", None),
        ("[I will be ]out of the office until May[.]", "en", "Out of the office until May"),
        ("[Here is the ]lease with Acme[ Corporation.]", "en", "Lease with Acme"),
        ("[Here is the ]lease with Acme[ Holdings Corporation.]", "en", None),
        ("[Après l'orage, ]le pont tiendra-t-il cet hiver ?", "fr", "Le pont tiendra-t-il cet hiver ?"),
        ("Anne Roy a vendu le voilier de [son ]frère[.]", "fr", None),
        ("Le lauréat est un maçon [né ]à Lyon[.]", "fr", None),
        ("Le maire a écrit un guide à [l'intention de ]Paul Roy[.]", "fr", None),
        ("Le pont [a été ]rouvert[ lundi,] a-t-on appris[.]", "fr", None),
        ("Le facteur a confondu les boîtes[ avec des ruches.]", "fr", None),
        ("Le maire a formulé le souhait[ de rouvrir la piscine.]", "fr", None),
        ("[All Acme, ]LLC drivers get a raise[.]", "en", None),
        ("Le maire[, élu en mai,] a-t-il vendu la piscine ?", "fr", "Le maire a-t-il vendu la piscine ?"),
        ("[Qui sait si ]le pont tiendra cet hiver ?", "fr", None),
        ("Anne Roy a confié à la radio[ qu'elle partait.]", "fr", None),
        ("[La ministre du Logement ]Claire Martin a visité Lyon[.]", "fr", "Claire Martin a visité Lyon"),
        ("[Le directeur du Musée ]Claire Martin a visité Lyon[.]", "fr", None),
        ('La ville ouvre dix places d\'"accueil rapide"[.]', "fr", 'La ville ouvre dix places d\'"accueil rapide"'),
        ("[We received your ]order for twelve chairs[.]", "en", "Order for twelve chairs"),
        ("[We left in ]order to catch the train[.]", "en", None),
        ("Le maire a exclu [mardi ]toute alliance[.]", "fr", "Le maire a exclu toute alliance"),
        (
            "Anne Roy s'est confiée sur son enfance[ au micro de la radio.]",
            "fr",
            "Anne Roy s'est confiée sur son enfance",
        ),
    ],
)
def test_a_shortening_is_written_only_if_it_reads_well(marked, lang, title):
    parse, kept = shortening(marked, lang)
    assert (None if is_broken(parse, kept) else write(parse, kept)) == title


@pytest.mark.parametrize(
    ("marked", "mention"),
    [
        ("Le maire est populaire[, selon un sondage du lycée auprès des parents d'élèves.]", ", selon un sondage"),
        ("Le maire est populaire[, selon un proche du directeur de son cabinet.]", None),
        ("Le maire est populaire[, selon l'enquête du lycée auprès des parents d'élèves.]", ", selon l'enquête"),
        ("Anne Roy critique le budget[, qu'elle estime trop lourd.]", ""),
        ("La piscine[, qui date de 1930,] est polluée[, estime Anne Roy.]", ", estime Anne Roy"),
        ("[Selon Le Parisien, ]le maire a vendu la piscine[.]", ""),
        ("[Selon un élu parisien, ]le maire a vendu la piscine[.]", ", selon un élu parisien"),
        ("[Selon le journal local, ]le maire a vendu la piscine[.]", ""),
        ("Le maire répond aux élus[ qui, selon lui, bloquent le budget.]", ""),
        ("[Selon Europe 1, ]le maire a vendu la piscine[.]", ""),
        ("Le tarif de la cantine change[ selon les revenus.]", ""),
        ("Le maire[, qui assure avoir tout vu,] porte plainte[.]", ""),
        ("La cote du maire monte à 60 %[, selon un sondage du lycée.]", ""),
        ("La piscine est polluée[, selon une nouvelle étude du lycée de la ville.]", ", selon une nouvelle étude"),
        ("[Alors que ]le pont a rouvert[, le maire de la ville voisine estime que c'est trop tôt.]", ""),
        ("Le pont a cent ans[, autrement dit un siècle.]", ""),
        ('[Pour la dixième journée de "Roybon en fête", ]le maire ouvre la piscine[.]', ""),
        ('[Pour le deuxième adjoint, ]la piscine est "un gouffre"[.]', ", pour le deuxième adjoint"),
        ("[Selon lui, ]les élus bloquent le budget[.]", None),
        ('[Pour la première fois, ]le maire visite l\'école[ du "quartier neuf".]', ""),
    ],
)
def test_a_claim_keeps_its_source(marked, mention):
    assert attribution(*shortening(marked, "fr"))[1] == mention


@pytest.mark.parametrize(
    ("marked", "title"),
    [
        ('Le maire promet un "été calme[".]', 'Le maire promet un "été calme"'),
        ('[Le maire écrit ]"la piscine rouvre[ en mai".]', "La piscine rouvre"),
        ('Le maire promet un "été[ calme".]', None),
    ],
)
def test_a_lone_quotation_mark_is_paired_or_dropped(marked, title):
    parse, kept = shortening(marked, "fr")
    assert write(parse, kept) is None and write(parse, with_paired_marks(parse, kept)) == title


@pytest.mark.parametrize(
    ("marked", "is_true"),
    [
        ("[Would you have ]time to inspect the boiler[?]", True),
        ("[Would you want the ]bank to close the account[?]", False),
        ("[I doubt that the ]meeting [is going ]to settle the lease[.]", False),
    ],
)
def test_a_subject_line_may_name_an_occasion_with_its_purpose(marked, is_true):
    assert keeps_the_claim(*shortening(marked, "en"), "email") == is_true


def test_the_event_beats_the_sentence_that_only_places_it():
    text = "Le drame s'est produit à Lyon. Un grutier est mort après la chute de sa grue sur un chantier."
    assert "grutier" in Titler().title(text).title


@pytest.mark.parametrize(("word", "is_kept"), [("revised", True), ("revsied", False)])
def test_a_misspelt_word_is_avoided(word, is_kept):
    text = f"Attached is the {word} lease for the warehouse."
    assert (word in Titler().title(text, "en", "email").title.lower()) == is_kept


def test_a_verb_keeps_an_object_that_comes_late():
    result = Titler().title("La commune a publié sur son site, mardi soir, une carte des travaux.")
    assert "carte" in result.title.lower() and not any(one.endswith("site") for one in result.alternatives)


@pytest.mark.parametrize(
    ("text", "lang", "wanted"),
    [
        ("Could you sign the lease today, if you have time? Please return the keys.", "en", "Return the keys"),
        ("Merci de résilier le contrat.", "fr", "Résilier le contrat"),
    ],
)
def test_a_request_is_a_candidate_unless_it_has_a_condition(text, lang, wanted):
    titles = [one.title for one in every_candidate(text, lang, "email")]
    assert wanted in titles and "Sign the lease" not in titles


@pytest.mark.parametrize(
    ("text", "lang", "must_stay"),
    [
        ("The council will not close the old library in the town centre this year.", "en", "not"),
        ("The mayor allegedly took money from a large building firm in the region.", "en", "allegedly"),
        ("The factory will close next spring, according to the unions.", "en", "according"),
        ('Pour le syndicat, la réforme est "un échec".', "fr", "pour"),
        ("Pour eux, la réforme est un échec.", "fr", "pour"),
        ("Pour Claire Martin, la réforme est un échec.", "fr", "pour"),
        ("The driver caused the crash on the ring road, police said.", "en", "said"),
        ("Le gouvernement ne fermera pas la centrale de la vallée cette année.", "fr", "pas"),
        ("Le ministre aurait reçu des fonds d'une grande entreprise de la région.", "fr", "aurait"),
        ("L'usine fermera ses portes au printemps, selon les syndicats.", "fr", "selon"),
    ],
)
def test_no_clause_drops_a_negation_or_a_hedge(text, lang, must_stay):
    clauses = [one.title for one in every_candidate(text, lang) if one.is_clause]
    assert clauses and all(must_stay in words(clause) for clause in clauses)


@pytest.mark.parametrize(
    ("text", "lang", "wanted"),
    [
        ("An old warehouse caught fire on Sunday morning, near the docks.", "en", "An old warehouse caught fire"),
        (
            "Mardi 3 mars, deux ponts ont par ailleurs été fermés à la circulation, rapporte la radio locale.",
            "fr",
            "Deux ponts fermés à la circulation",
        ),
        (
            "La ministre socialiste Claire Martin, invitée à Lyon, a présenté jeudi soir un plan pour le rail.",
            "fr",
            "Claire Martin a présenté un plan pour le rail",
        ),
    ],
)
def test_a_clause_loses_its_dates_and_asides(text, lang, wanted):
    assert wanted in [one.title for one in every_candidate(text, lang)]


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("L'avocat de la chanteuse Claire Martin a déposé une plainte contre le journal.", "^Claire Martin"),
        ("Le musée fermera ses portes si la ville supprime son aide.", "Le musée fermera ses portes$"),
    ],
)
def test_no_clause_changes_its_subject_or_loses_its_condition(text, unwanted):
    clauses = [one.title for one in every_candidate(text, "fr") if one.is_clause]
    assert clauses and not any(re.search(unwanted, one) for one in clauses)


def test_no_candidate_dangles_or_cuts_a_name(samples):
    text = "Mary Jane Watson left the Bank of England for a job in New York."
    for title in (one.title for one in every_candidate(text, "en")):
        assert ("Jane" in title) == ("Mary" in title) == ("Watson" in title) and ("Bank" in title) == (
            "England" in title
        )
    for sample, lang in zip(samples[:7], ["en"] * 4 + ["fr"] * 3, strict=True):
        for one in every_candidate(sample["text"], lang):
            assert one.title.split()[-1].lower() not in FUNCTION_WORDS and len(one.title.split()) <= 12
