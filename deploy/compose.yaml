# SKIMTAG_TOKEN=... docker compose -f deploy/compose.yaml up
name: skimtag

x-worker: &worker
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 15s
  environment:
    SKIMTAG_BROKER: kafka:19092
    SKIMTAG_REDIS: redis://redis:6379
    SKIMTAG_TOKEN: ${SKIMTAG_TOKEN:-}
  depends_on: [kafka, redis]

services:
  labeller:
    <<: *worker
    command: [worker, --only, labels]
    ports: ["127.0.0.1:6066:6066"]
  titler:
    <<: *worker
    command: [worker, --only, titles]
    ports: ["127.0.0.1:6067:6066"]
    volumes: ["state:/state"]
  kafka:
    image: apache/kafka:4.1.0
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
  redis:
    image: redis:7
    command: [redis-server, --appendonly, "yes"]  # the budget must outlive a restart
    volumes: ["redis:/data"]
  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro"]
  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/source.yml:/etc/grafana/provisioning/datasources/source.yml:ro
      - ./grafana/provider.yml:/etc/grafana/provisioning/dashboards/provider.yml:ro
      - ./grafana/dashboard.json:/dashboards/skimtag.json:ro

volumes: {state: {}, kafka: {}, redis: {}}
