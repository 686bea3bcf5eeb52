"""The new text of a mail: no quoted history, signature or disclaimer.

French and English clients are known by their words, others by the shape of what they write.
"""

import re
from dataclasses import dataclass

from skimtag.text.words import clean, has_word

_MAX_CHARS = 100_000
_MAX_DEPTH = 8
_QUOTE_MARK = re.compile(r"\s{0,8}> ?")
_ATTRIBUTION_START = re.compile(r"(?:on|le|am|el|il|op|em|den|dne|w dniu|in article)\s|.{0,40}\d{1,2}[:h]\d\d", re.I)
_ATTRIBUTION_END = re.compile(r"\b(?:wrote|writes|a\s+[ée]crit)\s*:[\s\-]*$", re.I)
_DATED = re.compile(r"\d{1,2}[:h.]\d\d|\b(?:19|20)\d\d\b|\d/\d{1,2}/\d")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_SEPARATOR = re.compile(
    r"[-_=*]{2,}\s*(?:original message|message d'origine|message original|mail original|e-mail d'origine"
    r"|reply message|forwarded (?:message|by)|(?:message|courriel|mail) transf[ée]r[ée]|transf[ée]r[ée] par)"
    r"|(?:begin forwarded message|d[ée]but du message (?:transf[ée]r[ée]|r[ée]exp[ée]di[ée]))\s*:",
    re.I,
)
_RULE = re.compile(r"[-_=*~]{8,}$|-{3,}[^-]{3,50}-{3,}$")
_HEADER = re.compile(r"\*?([^\W\d_][^:\d]{0,24}?)\s*:\*?(?:\s+(.*))?$")
_FROM = frozenset({"from", "de", "expéditeur"})
_SUBJECT = frozenset({"subject", "objet", "sujet", "betreff", "asunto", "oggetto", "onderwerp", "assunto"})
_OTHER_HEADERS = frozenset({"to", "cc", "sent", "date", "à", "a", "pour", "envoyé", "envoyé le", "reply-to"})
_SIGNATURE = re.compile(
    r"--\s*$|(?:sent|envoy[ée]) (?:from|via|with|de|depuis|à partir de|avec) (?:my|mon|ma|outlook|yahoo|mail|l'app)"
    r"|(?:get|t[ée]l[ée]charge[rz]|obten(?:ir|ez)) outlook (?:for|pour)|do you yahoo",
    re.I,
)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|warmest|with|many|very|bien|tr[èe]s|sinc[èe]res|meilleures|all the) )*"
    r"(?:regards|wishes|best|sincerely(?: yours)?|yours (?:truly|sincerely|faithfully)|cheers|thanks(?: again)?"
    r"|thank you|thx|cordialement|cdlt|cdt|salutations(?: distingu[ée]es)?|[àa] (?:vous|toi|bient[ôo]t)|amicalement"
    r"|amiti[ée]s|bises|bisous|merci(?: d'avance| beaucoup| par avance)?|bonne (?:journ[ée]e|soir[ée]e|r[ée]ception))"
    r"\s*(?:[,.!]+(?:\s+(?-i:[A-ZÉ])[\w.'-]*){0,3})?\s*$",
    re.I,
)
_DISCLAIMER = re.compile(
    r"\bthis (?:e-?mail|message|communication|transmission)[^.]{0,120}"
    r"(?:confidential|privileged|intended (?:only|solely|for the)|the property of)"
    r"|\bthe information (?:(?:contained )?in this (?:e-?mail|message|communication)|contained herein)"
    r"|\bif you are not the intended recipient|\bconfidentiality notice|\bconsider the environment before"
    r"|\bce (?:message|courriel|mail|e-mail|courrier)[^.]{0,140}"
    r"(?:confidenti|intention exclusive|destin[ée]s? exclusivement)"
    r"|\bsi vous n'[êe]tes pas (?:le )?destinataire|\bn'imprimez ce|\bpensez [àa] l'environnement",
    re.I,
)
_ATTACHMENT = re.compile(
    r"\((?:see\s+attached\s+file|embedded\s+image\s+moved\s+to\s+file):\s*([^()]{1,200})\)"
    r"|<<\s*(?:file:\s*)?([^<>]{1,200}\.\w{2,4})\s*>>|\[(?:cid|image):[^\]]{0,200}\]",
    re.I,
)
_SIGNATURE_LINES = 12


@dataclass(frozen=True)
class MailBody:
    new_text: str
    quoted_subject: str  # the subject of the message that follows the new text, if its headers are quoted
    quoted: str
    attachments: tuple[str, ...]  # files that the client named in the text


def split_mail(text: str) -> MailBody:
    """
    >>> split_mail("Yes, at noon.\\n\\nOn 3 May 2024, Ann <ann@example.org> wrote:\\n> Lunch?").new_text
    'Yes, at noon.'
    """
    text = clean(text[:_MAX_CHARS]).replace("’", "'").replace("\u00a0", " ")
    attachments = tuple(" ".join(name.split()) for found in _ATTACHMENT.findall(text) for name in found if name)
    lines = _ATTACHMENT.sub(" ", text).splitlines()
    new: list[str] = []
    quoted: list[str] = []
    subject, index = "", 0
    while index < len(lines):
        line = lines[index]
        if mark := _QUOTE_MARK.match(line):
            quoted.append(line[mark.end() :])
            new.append("")
        elif span := _attribution(lines, index):
            following = next((line for line in lines[index + span :] if line.strip()), "")
            if not _QUOTE_MARK.match(following):
                quoted += lines[index + span :]
                break
            index += span - 1  # the answer may go on between and under the quoted lines
        elif _SEPARATOR.match(line.strip()) or _header_block(lines, index):
            subject, history = _after_headers([_QUOTE_MARK.sub("", line, count=1) for line in lines[index:]])
            quoted += history
            break
        else:
            new.append(line)
        index += 1
    return MailBody(_without_ending(new), subject, "\n".join(quoted), attachments)


def nested_bodies(text: str) -> list[MailBody]:
    """The mail, then each message that it quotes or forwards, outermost first."""
    bodies = [split_mail(text)]
    while has_word(bodies[-1].quoted) and len(bodies) < _MAX_DEPTH:
        bodies.append(split_mail(bodies[-1].quoted))
    return bodies


def _attribution(lines: list[str], index: int) -> int:
    """How many lines "On such a day, someone wrote:" takes from here; 0 if it does not start here."""
    first = joined = lines[index].strip().lstrip("-_ ")
    for span, line in enumerate([*lines[index + 1 : index + 3], ""], 1):
        if not first or len(joined) > 300:
            break
        dated, addressed = _DATED.search(joined), _ADDRESS.search(joined)
        if span == 1 or (_ATTRIBUTION_START.match(first) and _DATED.search(first)):
            if _ATTRIBUTION_END.search(joined) and (dated or addressed or _quote_follows(lines, index + span)):
                return span
            ends_like_one = joined.endswith((":", ">")) and dated
            if ends_like_one and (_quote_follows(lines, index + span) or (addressed and joined.endswith(":"))):
                return span
        if not line.strip() or _QUOTE_MARK.match(line):
            break
        joined = f"{joined} {line.strip()}"
    return 0


def _quote_follows(lines: list[str], index: int) -> bool:
    return any(_QUOTE_MARK.match(line) for line in lines[index : index + 2])


def _header(line: str) -> tuple[str, str] | None:
    found = _HEADER.match(line.strip()[:400])
    return (found[1].lower(), found[2] or "") if found else None


def _header_block(lines: list[str], index: int) -> bool:
    first = _header(lines[index])
    if first is None:
        return False
    block = [header for line in lines[index + 1 : index + 6] if (header := _header(line))]
    known = sum(name in _OTHER_HEADERS or name in _SUBJECT for name, _ in block)
    if first[0] in _FROM:
        return known >= 2 or (known == 1 and _ADDRESS.search(first[1]) is not None)
    if first[0] in _SUBJECT | _OTHER_HEADERS and any(name in _FROM for name, _ in block):
        return known >= 1
    return len(block) >= 2 and bool(_ADDRESS.search(first[1])) and any(_DATED.search(value) for _, value in block)


def _after_headers(lines: list[str]) -> tuple[str, list[str]]:
    subject, in_headers = "", False
    for index, line in enumerate(lines):
        if header := _header(line):
            in_headers = True
            if header[0] in _SUBJECT:
                subject = header[1].strip()
        elif not line.strip():
            if in_headers:
                return subject, lines[index:]
        elif index and not (in_headers and (line[0].isspace() or "@" in line)):
            return subject, lines[index:]
    return subject, []


def opens_with_a_disclaimer(text: str) -> bool:
    found = _DISCLAIMER.search(text[:1000].replace("\n", " "))
    return found is not None and not has_word(text[: found.start()])


def _without_ending(lines: list[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines)
    for disclaimer in _DISCLAIMER.finditer(text.replace("\n", " ")):
        if has_word(text[: disclaimer.start()]):
            text = text[: disclaimer.start()]
            break
    lines = [line.strip() for line in text.split("\n")]
    remaining, said_something = sum(map(bool, lines)), False
    for index, line in enumerate(lines):
        remaining -= bool(line)
        ends = _SIGNATURE.match(line) and len(line) < 80
        # "Thanks," may also open a mail: a sign-off has a message before it, and only short lines after it.
        if said_something and remaining <= _SIGNATURE_LINES and len(line) < 80 and _SIGN_OFF.match(line):
            ends = not any(len(after.split()) > 12 for after in lines[index + 1 :])
        if ends:
            lines = lines[:index]
            break
        said_something = said_something or len(line.split()) > 2
    return "\n".join("" if _RULE.match(line) else line for line in lines).strip()
