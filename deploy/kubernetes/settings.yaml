# SKIMTAG_TOKEN, SKIMTAG_SASL_PASSWORD and SKIMTAG_SERPAPI_KEY go in a Secret named skimtag.
apiVersion: v1
kind: ConfigMap
metadata:
  name: skimtag
data:
  SKIMTAG_BROKER: kafka:9092
  SKIMTAG_REDIS: redis://redis:6379
  SKIMTAG_LOG_FORMAT: json
