"""Get a mail's title and labels, from models in this process or from a running skimtag."""

import http.client
import json
import logging
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from skimtag_streams.errors import RecordError, ServiceError
from skimtag_streams.mail.headers import Headers
from skimtag_streams.mail.rewrite import DKIM_PROTECTED, Edit, lacks_subject, plan
from skimtag_streams.messages import Document, encode
from skimtag_streams.settings import Settings

if TYPE_CHECKING:
    from skimtag.labels.model import LabelModel
    from skimtag.titles.titler import Titler

log = logging.getLogger(__name__)


class Adviser:
    """Alone, it makes no query and fetches nothing."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def has_work(self, headers: Headers) -> bool:
        return headers.is_sound and (self.settings.label_header or lacks_subject(headers))

    def preload(self) -> None:
        if not self.settings.service:
            for lang in "en", "fr":
                self._titler.title("A b.", lang)
            if self.settings.label_header:
                _ = self._label_model

    def edit(self, mail: bytes, headers: Headers) -> Edit:
        from skimtag_streams.mail.content import mail_document

        try:
            document = mail_document(mail)
        except RecordError:  # encrypted, or with nothing to read
            return Edit()
        if not document.text:
            return Edit()
        title = self._title(document) if lacks_subject(headers) else None
        edit = plan(headers, title, self._labels(document) if self.settings.label_header else [], self.settings)
        if edit.action == DKIM_PROTECTED:
            log.warning(
                "a subject stays blank because a DKIM signature covers it; once DKIM is verified, use --dkim-verified"
            )
        return edit

    @cached_property
    def _titler(self) -> "Titler":
        from skimtag.titles.model import TitleModel
        from skimtag.titles.titler import Titler

        model = TitleModel.load(self.settings.title_model, light=self.settings.light)
        return Titler(model, max_words=self.settings.max_words)

    @cached_property
    def _label_model(self) -> "LabelModel":
        from skimtag.labels.model import LabelModel

        return LabelModel.load(self.settings.email_label_model or self.settings.label_model)

    def _title(self, document: Document) -> str | None:
        if not self.settings.service:
            return self._titler.title(document.text, kind="email").title
        title = self._ask("title", document)["title"]
        return title if isinstance(title, str) else None

    def _labels(self, document: Document) -> list[str]:
        if self.settings.service:
            return list(map(str, self._ask("label", document)["labels"]))
        return self._label_model.read(document.full_text, kind="email", threshold=self.settings.threshold).labels

    def _ask(self, route: str, document: Document) -> Any:
        """On http.client: importing aiohttp takes a third of the filter's time allowance."""
        address = self.settings.service or ""
        url = urlsplit(address if "://" in address else f"http://{address}")
        client = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection = client(url.netloc, timeout=self.settings.mail_timeout)
        headers = {"Content-Type": "application/json"}
        if self.settings.token:
            headers["Authorization"] = f"Bearer {self.settings.token}"
        try:
            connection.request("POST", f"{url.path.rstrip('/')}/v1/{route}", encode(document), headers)
            reply = connection.getresponse()
            if reply.status != 200:
                raise ServiceError(f"the service at {url.netloc} answered HTTP {reply.status}")
            return json.loads(reply.read(2**20))
        except (OSError, http.client.HTTPException) as error:
            raise ServiceError(f"the service at {url.netloc} does not answer ({type(error).__name__})") from None
        finally:
            connection.close()
