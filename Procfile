labeller: skimtag worker --only labels --broker ${SKIMTAG_BROKER:-127.0.0.1:9092}
titler: skimtag worker --only titles --broker ${SKIMTAG_BROKER:-127.0.0.1:9092}
milter: skimtag mail milter
feeds: [ -n "$FEEDS" ] && exec skimtag feeds watch $FEEDS --broker ${SKIMTAG_BROKER:-127.0.0.1:9092}; echo "set FEEDS to watch feeds"; exec tail -f /dev/null
