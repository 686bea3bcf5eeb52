groups:
  - name: skimtag
    rules:
      - alert: SkimtagDown
        expr: >-
          up{job="skimtag"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A worker does not answer
          action: >-
            Read its last log line, which names the cause.
            Other workers take over its partitions, and nothing is lost.

      - alert: SkimtagLag
        expr: >-
          sum by (stage) (skimtag_consumer_lag_messages{topic!="fragments"}) > 5000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A stage is falling behind
          action: >-
            Add workers for that stage, up to the number of partitions.
            For the titler, also check whether the search back end's rate is the limit.

      - alert: SkimtagCommitsStalled
        expr: >-
          sum by (instance, stage) (skimtag_consumer_lag_messages{topic=~"articles|emails"}) > 0
          and sum by (instance, stage) (increase(skimtag_commits_total[5m])) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A worker has work but commits nothing
          action: >-
            Ask its /healthz for the reason, and check the broker.
            Restarting the worker is safe.

      - alert: SkimtagDeadLetters
        expr: >-
          sum by (reason) (increase(skimtag_dead_letters_total[15m])) > 0
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: Records are being refused
          action: >-
            List them with `skimtag replay --dry-run`.
            Mend the cause, then run `skimtag replay --reason REASON`.

      - alert: SkimtagBudgetBurn
        expr: >-
          min by (backend) (predict_linear(skimtag_search_budget_remaining_ratio[1h], 4 * 3600)) <= 0
          and min by (backend) (skimtag_search_budget_remaining_ratio) < 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The search budget is spent, or will be within four hours
          action: >-
            Titles will still come, unvalidated.
            See `skimtag spend`, then raise the budget or lower --max-queries.

      - alert: SkimtagSearchFailing
        expr: >-
          sum by (backend) (rate(skimtag_search_queries_total{outcome="error"}[10m]))
          / sum by (backend) (rate(skimtag_search_queries_total[10m])) > 0.2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over a fifth of search queries fail
          action: >-
            Run `skimtag doctor` with the worker's settings.
            Titles still come, marked degraded.

      - alert: SkimtagReadingDrift
        expr: >-
          abs(ln(
          (sum by (kind) (rate(skimtag_sentences_read_sum[1h])) / sum by (kind) (rate(skimtag_sentences_read_count[1h])))
          / (sum by (kind) (rate(skimtag_sentences_read_sum[1d] offset 1h)) / sum by (kind) (rate(skimtag_sentences_read_count[1d] offset 1h)))
          )) > 0.4
          and sum by (kind) (increase(skimtag_sentences_read_count[1h])) > 100
        for: 30m
        labels: {severity: info}
        annotations:
          summary: The reader reads much more, or much less, than the day before
          action: >-
            The input has changed, or the model has.
            Check a sample with `skimtag evaluate labels`, and train again if the score fell.
