"""How people name the matter of a mail. There is no open mail to learn this from, so it is written out."""

import re
from collections.abc import Sequence

from skimtag.titles.parse import NOMINAL, PEOPLE, Parse

_INTRODUCES = re.compile(
    r"(?:^| )(?:(?:attached|enclosed|here|below|following|this) (?:is|are|'s)|attach(?:ed|ing)|enclos(?:ed|ing)|find"
    r"|regarding|concerning|re :|re|about|(?:regards?|respect|response|reference) to|remind(?:er)?(?: of| that| :)?"
    r"|(?:subject|topic|objet|sujet) :|announce|(?:join us|invited?|invitation) (?:you )?(?:for|to)|review"
    r"|(?:update|status|thoughts|comments|questions?|information|notes) (?:on|of|to)"
    r"|ci-jointe?s?|voici|concerne|concernant|(?:sujet|propos) d[eu']s?|(?:voudrais|aimerais|souhaite|souhaiterais)"
    r"(?: \w+[ei]r| \w+re)?|(?:envoyer|transmettre|parvenir|adresser)) "
    r"(?:(?:the|an?|our|my|your|this|some|l[ea']s?|une?|des|m[oa]n?|mes|votre|notre) )?$"
)
# What a sentence is for. The first three hold a mail's matter, and the last only leads up to it.
_PURPOSES = {
    "request": re.compile(
        r"\b(?:please|(?:could|can|would|will) (?:you|we)|(?:i|we) need|(?:would|'d) like|is it possible"
        r"|(?:pourr|pouv|peu|p[ue]is)\w*[ -]+(?:vous|tu|on|nous|je)|(?:vous|tu) (?:pouvez|peux|pourr\w+)|possible de"
        r"|merci d|souhait|voudr|aimer[ai]|besoin|vous (?:prie|demand)|est[ -]+ce qu|faudrait)"
    ),
    "announcement": re.compile(
        r"\b(?:attach(?:ed|ing)|enclosed|here (?:is|are|'s)|remind|inform(?:ed|e|ons|er)? |announce|let you know"
        r"|voici|ci-joint|annonce|confirm(?:e|ons) |rappel|invit|propos(?:e|ons) )"
    ),
    "setback": re.compile(
        r"^(?:but|however|mais|or|cependant|pourtant|toutefois) |unfortunately|malheureusement|toujours (?:pas|rien)"
    ),
    "preamble": re.compile(
        r"^(?:i am an? |i hope|hope |thank|i (?:really )?enjoyed|j' ?espère|je suis client"
        r"|je suis \w+ (?:d|chez)|merci (?:encore|pour|beaucoup)"
        r"|je (?:vous|te) remercie|nous vous remercions|(?:j' ai|nous avons) bien reçu)"
    ),
}
_CONTACTS = frozenset("spoke spoken talked talking called met work working asked told tells heard chatted".split())
_ABOUT = frozenset("regarding concerning about re concernant relatif relative".split())
_MATTERS = frozenset(
    """agenda agreement amendment analysis announcement application appointment approval assignment audit bid bill
    birthday booking brief budget call candidate cancellation change checklist claim class complaint conference
    confirmation contract course deadline deal delivery dinner draft estimate event expense filing flight forecast form
    game guaranty hearing holiday interview invitation invoice lease letter list lunch matrix meeting memo migration
    minutes model notice offer order outage party payment plan policy presentation project proposal quote reception
    refund release renewal report request reservation resume review schedule seminar session settlement shipment
    spreadsheet statement summary survey ticket timetable training transfer trip update upgrade vacation visit workshop
    annulation attestation avenant bail commande compte-rendu contrat déclaration déjeuner demande devis dossier
    échéance entretien facture formation inscription invitation livraison modification paiement panne planning
    présentation projet rapport réclamation relevé remboursement rendez-vous réservation résiliation réunion sinistre
    stage virement""".split()
)
_SMALL_TALK = frozenset(
    """advance anyone apologies assistance attachment attention chance concern concerns convenience conversation
    cooperation delay e-mail e-mails email emails everyone extension favor fax folks fyi hand help idea inconvenience
    interest link love luck message mind note patience phone pleasure question questions regards someone sorry thank
    thanks voice voice-mail voicemail privileged discoverable greetings
    aide attention cordialement courriel dérangement disposition joint ci-joint mail merci message permets
    permettez-moi remercie retour salutations transfère""".split()
)


def is_introduced(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "attached is the …" or "au sujet de …"."""
    return _INTRODUCES.search(parse.spelt(parse.before(kept[0])[-5:])) is not None


def purposes(parse: Parse, sentence: range) -> dict[str, bool]:
    spelt = parse.spelt(sentence)
    return {name: pattern.search(spelt) is not None for name, pattern in _PURPOSES.items()}


def stops_before_its_matter(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "a call from Ann [regarding the lease]"."""
    return parse.has_word(range(kept[-1] + 1, parse.sentence(kept[-1]).stop)[:3], _ABOUT)


def only_names_a_contact(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "I spoke with Ann", which leads up to the matter."""
    has_a_person = any(parse.tokens[index].entity in PEOPLE for index in kept)
    return has_a_person and parse.has_word(kept, _CONTACTS) and not parse.has_word(kept, _ABOUT)


def names_a_matter(parse: Parse, kept: Sequence[int]) -> bool:
    nouns = (parse.lower(index) for index in kept if parse.tokens[index].tag in NOMINAL)
    return any(noun in _MATTERS or noun.removesuffix("s") in _MATTERS for noun in nouns)


def is_small_talk(parse: Parse, kept: Sequence[int]) -> bool:
    return parse.has_word(kept, _SMALL_TALK)
