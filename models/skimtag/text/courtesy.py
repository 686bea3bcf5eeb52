"""What a mail says out of politeness, and which tells nothing of its matter."""

import re

_NAME = r"(?-i:[A-ZÉÈÀ])[\w.'-]*+"
_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|bonjours?|bonsoir|salut|coucou"
    r"|bjr|slt|cc(?! ?:)|all[oô]"
    r"|ch[eè]re?s?|cher\(e\)|madame|monsieur|mesdames|messieurs|to whom it may concern)\b"
    rf"(?:(?: [\w.'/&-]++){{1,4}}?\s*(?:[,:!;]|\s-+\s|$)|,? {_NAME}\s*[,:!.]|\s*[,:!.-]+|(?=\s|$))\s*)+",
    re.I,
)
_ADDRESSEE = re.compile(
    rf"(?:{_NAME}(?:(?:, | and | et | & |/| ){_NAME}){{0,2}}|all|team|guys|folks)\s*(?:[,:;]|-+\s|(?<=-)\s)\s*", re.I
)
_COURTESY = re.compile(
    r"(?:please )?(?:let me know|call me|contact me|feel free|do not hesitate|don't hesitate)"
    r"\b.{0,60}\b(?:questions?|concerns?)"
    r"|(?:if|should) you have (?:any )?(?:\w+ )?questions"
    r"|(?:many )?thank(?:s| you)(?: \w+){0,2}? (?:in advance|for your (?:help|time|attention|cooperation|assistance))"
    r"|have a (?:good|great|nice) |(?:best |kind )?regards\b|sincerely\b"
    r"|(?:je vous prie d'|veuillez )(?:agr[ée]er|recevoir|accepter|croire).{0,80}"
    r"(?:salutations|sentiments|consid[ée]ration)"
    r"|(?:je (?:reste|suis|me tiens)|restant|nous restons) [àa] (?:votre|ta) (?:enti[èe]re )?disposition"
    r"|(?:dans l'attente d|en vous remerciant|n'h[ée]site[sz] pas)"
    r"|(?:je vous remercie|merci) (?:d'avance|par avance)\W*$|(?:bien )?cordialement\b",
    re.I,
)
# Small talk ends at a comma or a dash, as the matter may follow in the same sentence.
_PLEASANTRY = re.compile(
    r"(?:(?:(?:i |we )?(?:hope|trust) (?:that )?(?:your?|this|all|every\w+|things)\b(?! can| could| will)[^,]{0,40}?"
    r"\b(?:well|good|great|fine|nice|helps|enjoy\w+)\b"
    r"|j'?esp[èe]re qu[^,]{0,40}?\b(?:(?:va|vas|allez|vont|porte[sz]?|passe) bien|bien pass\w+|en forme"
    r"|(?:été|pass[ée]\w*) (?:une? |de |d')?(?:bon|bel|excellent)\w*)\b"
    r"|how (?:are (?:you|things)|is it going|'s it going|have you been)\b|long time,? no \w+"
    r"|my name is|je m'appelle"
    r"|comment (?:vas-tu|allez-vous|[çc]a va)\b|[çc]a fait (?:un bail|longtemps)\b)[^,;:]{0,60}?"
    r"|(?:thanks|thank you) for (?:your|the) (?:\w+ )?(?:e-?mail|message|note|reply|response)"
    r"|(?:merci|je (?:vous|te) remercie)(?: beaucoup| bien)? (?:pour|de) (?:votre|ton|ta) "
    r"(?:mail|courriel|message|retour|réponse)(?: rapide)?"
    r"|(?:sorry|d[ée]sol[ée]e?) (?:to bother you|for the (?:delay|late reply)"
    r"|de (?:vous|te) d[ée]ranger|pour le retard)"
    r")(?:\s*[,;:](?: (?:but|mais))?|\s-+|\s(?:but|mais)\b|\s(?:and|et)(?= (?:i|we|please|je?|nous)\b)|\W*$)\s*",
    re.I,
)


def without_greeting(sentence: str) -> str:
    greeting = _GREETING.match(sentence) or _ADDRESSEE.match(sentence)
    return sentence[greeting.end() :].lstrip(",:- ") if greeting else sentence


def without_courtesy(sentence: str) -> str:
    pleasantry = _PLEASANTRY.match(sentence)
    rest = sentence[pleasantry.end() :] if pleasantry else sentence
    return "" if _COURTESY.match(rest) else rest
