"""The rules that keep a shortening well formed."""

import pytest

from skimtag.titles.surface import with_paired_marks, write
from skimtag.titles.syntax import is_broken
from tests.harness.shortenings import shortening

pytestmark = pytest.mark.usefixtures("pipelines")


@pytest.mark.parametrize(
    ("marked", "lang", "title"),
    [
        ("Le maire visite l'[ancienne ]école[.]", "fr", "Le maire visite l'école"),
        ("Le maire visite l'[ancien ]collège[.]", "fr", None),
        ("The town opens a [new ]office[.]", "en", None),
        ("Le maire a beau chercher un maçon[, le toit fuit.]", "fr", None),
        ("Paul Roy, le maire de Roybon a vendu la piscine[.]", "fr", None),
        ("À Roybon, le maire a vendu la piscine[.]", "fr", "À Roybon, le maire a vendu la piscine"),
        ('The mayor is "very happy" with the plan[.]', "en", 'The mayor is "very happy" with the plan'),
        ('The mayor is "[very ]happy" with the plan[.]', "en", None),
        ("Le député estime que la hausse des loyers[ est une erreur.]", "fr", None),
        ("Anne Roy, the mayor of Leeds[,] resigns[.]", "en", None),
        ("[An ]earthquake and a landslide hit the town[.]", "en", None),
        ("[Anne Roy et ]Paul Roy ont signé le bail[.]", "fr", None),
        ("[Anne Roy est partie et ]Paul Roy a signé le bail[.]", "fr", "Paul Roy a signé le bail"),
        ("Le pont sera fermé entre le lundi[ et le jeudi.]", "fr", None),
        ("La marque dévoilera [le 8 mai ]prochain un vélo[.]", "fr", None),
        ("[Le pays compte 93 ]500 chômeurs de plus[.]", "fr", None),
        ("La firme supprime 5 [122 ]postes[.]", "fr", None),
        ("La firme supprime 5 122 postes[.]", "fr", "La firme supprime 5 122 postes"),
        ("The firm owes three [million ]dollars[.]", "en", None),
        ("[La ]natalité poursuit sa baisse[.]", "fr", None),
        ("Le maire inaugure[ en avril], la piscine[.]", "fr", None),
        ("La vitesse passe de dix nœuds[ à sept.]", "fr", None),
        ("Per my voice mail[, the lease is signed.]", "en", None),
        ("Prices rose by 12[%.]", "en", None),
        ("Le maire a reçu [mardi ]5 mai les commerçants[.]", "fr", None),
        ("Le maire a reçu [mardi 5 mai ]les commerçants[.]", "fr", "Le maire a reçu les commerçants"),
        ("Le maire a promis [lundi ]deux ans de travaux[.]", "fr", "Le maire a promis deux ans de travaux"),
        ("[Voici le ]courrier sur le sinistre n°[ 24.]", "fr", None),
        ("Le gymnase [et le stade ont été ]rouverts au public[.]", "fr", None),
        ("Le pont et le quai [ont été ]rouverts[.]", "fr", "Le pont et le quai rouverts"),
        ("[The keys held by Ann, Paul and ]Tom are still missing[.]", "en", None),
        ("Ann [and I ]painted the boiler room[.]", "en", None),
        ("Le maire [est ]revenu sur son bilan[.]", "fr", None),
        ("Anne Roy a annoncé [lundi ]au maire[ qu'elle partait.]", "fr", None),
        ("Anne Roy a annoncé [lundi ]au maire son départ[.]", "fr", "Anne Roy a annoncé au maire son départ"),
        ("[Voici la ]numérisation de l'état[ civil.]", "fr", None),
        ("[Voici la ]numérisation de l'état civil[.]", "fr", "Numérisation de l'état civil"),
        ("Le maire fait repaver le quai[ Roybon.]", "fr", None),
        ("Le maire a répondu au préfet[ non]", "fr", "Le maire a répondu au préfet"),
        ("La ville rejette ses eaux[ non filtrées.]", "fr", None),
        ("[Vous verrez quelqu']un en blanc dans le jardin[.]", "fr", None),
        ("[La maire ]UDV de Roybon a fermé la piscine[.]", "fr", None),
        ("Le vaccin permet non seulement de guérir[, mais aussi de protéger.]", "fr", None),
        ("Le conseil s'est livré à de [longs ]débats[.]", "fr", None),
        ("Des élèves [ont ]bloqué le lycée[.]", "fr", None),
        ("Le lycée [a été ]bloqué par des élèves[.]", "fr", "Le lycée bloqué par des élèves"),
        ("Les chiens ne seront [plus ]admis au parc[.]", "fr", None),
        ("La préfecture a placé le Var[ en alerte.]", "fr", None),
        ("La préfecture a placé le Var en alerte[.]", "fr", "La préfecture a placé le Var en alerte"),
        ("Le palais est dans un tel état[ que le toit fuit.]", "fr", None),
        ("La barge [sur laquelle étaient ]posées les fusées a coulé[.]", "fr", None),
        ("Le maire présentera [samedi ]après-midi son budget[.]", "fr", None),
        ("[Ann is in ]charge of hiring[.]", "en", None),
        ("Deux élus [se sont ]insultés au conseil[.]", "fr", None),
        ("Le maire a profité de la foire[ pour lancer sa campagne.]", "fr", None),
        ("Anne Roy, ancienne maire de Roybon[, ]est décédée[.]", "fr", None),
        ("À Roybon, le maire[, furieux, ]a fermé la piscine[.]", "fr", "À Roybon, le maire a fermé la piscine"),
        ("The bins are emptied every [other ]week[.]", "en", None),
        ("Can you call the roofer on friday[.]", "en", "Can you call the roofer on Friday?"),
        ("[Here is the note ]I wrote for Ann[.]", "en", None),
        ("[Here is the ]note I wrote for Ann[.]", "en", "Note I wrote for Ann"),
        ("We met for approx[. three hours.]", "en", None),
        ("La fête du port a lieu[ ce dimanche.]", "fr", None),
        ("Paul Roy devient l'homme[ le plus riche du pays.]", "fr", None),
        ("La ville a publié sur son site, [mardi soir, ]une carte[.]", "fr", None),
        (
            "La ville a publié sur son site[, mardi soir,] une carte[.]",
            "fr",
            "La ville a publié sur son site une carte",
        ),
        ("Le maire [veut ]fermer l'école[.]", "fr", None),
        ("[Sur ]le site de la ville, le maire répond aux parents[.]", "fr", None),
        ("Anne Roy devient la nouvelle[ directrice du musée.]", "fr", None),
        ("[We meet at 9:00 ]AM in the boiler room[.]", "en", None),
        ("[Le ministre a appelé ]les banques à prêter aux artisans[.]", "fr", None),
        ("[I will be ]out of the office until May[.]", "en", "Out of the office until May"),
        ("[Here is the ]lease with Acme[ Corporation.]", "en", "Lease with Acme"),
        ("[Here is the ]lease with Acme[ Holdings Corporation.]", "en", None),
        ("[Après l'orage, ]le pont tiendra-t-il cet hiver ?", "fr", "Le pont tiendra-t-il cet hiver ?"),
        ("Anne Roy a vendu le voilier de [son ]frère[.]", "fr", None),
        ("Le lauréat est un maçon [né ]à Lyon[.]", "fr", None),
        ("Le maire a écrit un guide à [l'intention de ]Paul Roy[.]", "fr", None),
        ("Le pont [a été ]rouvert[ lundi,] a-t-on appris[.]", "fr", None),
        ("Le facteur a confondu les boîtes[ avec des ruches.]", "fr", None),
        ("Le maire a formulé le souhait[ de rouvrir la piscine.]", "fr", None),
        ("[All Acme, ]LLC drivers get a raise[.]", "en", None),
        ("Le maire[, élu en mai,] a-t-il vendu la piscine ?", "fr", "Le maire a-t-il vendu la piscine ?"),
        ("[Qui sait si ]le pont tiendra cet hiver ?", "fr", None),
        ("Anne Roy a confié à la radio[ qu'elle partait.]", "fr", None),
        ("[La ministre du Logement ]Claire Martin a visité Lyon[.]", "fr", "Claire Martin a visité Lyon"),
        ("[Le directeur du Musée ]Claire Martin a visité Lyon[.]", "fr", None),
        ('La ville ouvre dix places d\'"accueil rapide"[.]', "fr", 'La ville ouvre dix places d\'"accueil rapide"'),
        ("[We received your ]order for twelve chairs[.]", "en", "Order for twelve chairs"),
        ("[We left in ]order to catch the train[.]", "en", None),
        ("Le maire a exclu [mardi ]toute alliance[.]", "fr", "Le maire a exclu toute alliance"),
        (
            "Anne Roy s'est confiée sur son enfance[ au micro de la radio.]",
            "fr",
            "Anne Roy s'est confiée sur son enfance",
        ),
    ],
)
def test_a_shortening_is_written_only_if_it_reads_well(marked, lang, title):
    parse, kept = shortening(marked, lang)
    assert (None if is_broken(parse, kept) else write(parse, kept)) == title


@pytest.mark.parametrize(
    ("marked", "title"),
    [
        ('Le maire promet un "été calme[".]', 'Le maire promet un "été calme"'),
        ('[Le maire écrit ]"la piscine rouvre[ en mai".]', "La piscine rouvre"),
        ('Le maire promet un "été[ calme".]', None),
    ],
)
def test_a_lone_quotation_mark_is_paired_or_dropped(marked, title):
    parse, kept = shortening(marked, "fr")
    assert write(parse, kept) is None and write(parse, with_paired_marks(parse, kept)) == title
