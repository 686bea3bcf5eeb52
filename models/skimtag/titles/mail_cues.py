"""How people name the matter of a mail. There is no open mail to learn this from, so it is written out."""

import re
from collections.abc import Sequence

from skimtag.titles.parse import NOMINAL, Parse

_INTRODUCES = re.compile(
    r"(?:^| )(?:(?:attached|enclosed|here|below|following|this) (?:is|are|'s)|attach(?:ed|ing)|enclos(?:ed|ing)|find"
    r"|regarding|concerning|re :|re|about|(?:regards?|respect|response|reference) to|remind(?:er)?(?: of| that| :)?"
    r"|(?:subject|topic|objet|sujet) :|announce|(?:join us|invited?|invitation) (?:you )?(?:for|to)|review"
    r"|(?:update|status|thoughts|comments|questions?|information|notes) (?:on|of|to)"
    r"|ci-jointe?s?|voici|concerne|concernant|(?:sujet|propos) d[eu']s?|(?:voudrais|aimerais|souhaite|souhaiterais)"
    r"(?: \w+[ei]r| \w+re)?|(?:envoyer|transmettre|parvenir|adresser)) "
    r"(?:(?:the|an?|our|my|your|this|some|l[ea']s?|une?|des|m[oa]n?|mes|votre|notre) )?$"
)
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
    first = kept[0]
    return _INTRODUCES.search(parse.spelt(range(max(first - 5, parse.sentence(first)[0]), first))) is not None


def names_a_matter(parse: Parse, kept: Sequence[int]) -> bool:
    nouns = (parse.lower(index) for index in kept if parse.tokens[index].tag in NOMINAL)
    return any(noun in _MATTERS or noun.removesuffix("s") in _MATTERS for noun in nouns)


def is_small_talk(parse: Parse, kept: Sequence[int]) -> bool:
    return parse.has_word(kept, _SMALL_TALK)
