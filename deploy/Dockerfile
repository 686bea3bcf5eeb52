# From the repository's root: docker build -f deploy/Dockerfile -t skimtag:0.1.0 .
FROM python:3.12-slim AS build
COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY models /source/models
COPY streams /source/streams
RUN python -m venv /opt/skimtag \
 && /opt/skimtag/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source \
 && SKIMTAG_PIPELINES=/opt/skimtag/pipelines /opt/skimtag/bin/skimtag setup

FROM python:3.12-slim
COPY --from=build /opt/skimtag /opt/skimtag
RUN useradd --uid 10001 skimtag && install -d -o skimtag /state
USER 10001
ENV PATH=/opt/skimtag/bin:$PATH SKIMTAG_PIPELINES=/opt/skimtag/pipelines SKIMTAG_HOME=/state SKIMTAG_HOST=0.0.0.0
EXPOSE 6066
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:6066/healthz')"]
ENTRYPOINT ["skimtag"]
CMD ["worker"]
