"""What each starter label covers, in words written for this project.

The open news is mostly wars, disasters and elections. These lines widen each topic to what other publishers print.
"""

TOPIC_WORDS = {
    "politics": (
        "government minister parliament bill vote|election candidate campaign poll voters|party leader opposition "
        "senator deputy|president prime minister cabinet reshuffle|diplomacy summit treaty ambassador talks|mayor "
        "council municipal referendum|gouvernement ministre assemblée loi réforme|élection candidat campagne sondage "
        "parti|député sénat opposition majorité gauche droite|président élysée matignon maire politique|présidentielle"
        " primaire législatives municipales européennes scrutin|socialiste républicains insoumis centriste écologistes"
        " élus|chef de l'état premier ministre exécutif quinquennat remaniement|popularité meeting militants électeurs"
        " mandat|hémicycle amendement parlementaires sénateurs motion|ancien ministre porte-parole déclaré critique "
        "polémique|congress democrats republicans labour conservative mps"
        "|macron hollande sarkozy mélenchon le pen|ps lr lrem rn fn lfi ump modem eelv|front national rassemblement "
        "national extrême droite|député lr sénatrice ps ex-ministre|trump biden maison blanche démocrate"
    ),
    "conflict": (
        "war army troops offensive front|airstrike missile shelling drone killed|rebels militants jihadists "
        "ceasefire|terrorist attack suicide bombing|riots clashes protesters coup|guerre armée soldats offensive "
        "combats|frappes bombardements missiles rebelles|attentat terroriste djihadistes explosion revendiqué"
    ),
    "crime": (
        "police arrested murder|court trial judge sentenced prison|fraud corruption charged prosecutor|rape assault "
        "victim investigation|robbery theft drugs trafficking gang|police interpellé garde à vue meurtre|tribunal "
        "procès condamné prison avocat|enquête parquet viol agression victime|gendarmes cambriolage trafic disparition"
        " mis en examen|plainte suspect soupçonné écroué policiers|corps retrouvé couteau homicide autopsie"
    ),
    "disaster": (
        "earthquake tsunami magnitude rubble|flood storm hurricane evacuated|fire blaze firefighters|plane crash train"
        " derailed collision injured|shipwreck drowned rescue missing|séisme inondations tempête intempéries|incendie "
        "pompiers flammes évacués|accident collision blessés crash naufrage"
    ),
    "economy": (
        "company profit sales quarter revenue|shares stock market investors|bank interest rates inflation "
        "growth|merger takeover deal billion|jobs unemployment wages strike union|prices consumers retail cost of "
        "living|oil exports trade tariffs|business firm chief executive industry|tax debt budget pensions|entreprise "
        "bénéfice chiffre d'affaires ventes|bourse actions marchés investisseurs|banque taux inflation "
        "croissance|emploi chômage salaires usine salariés|prix consommateurs pouvoir d'achat impôts|économie commerce"
        " industrie constructeur"
    ),
    "science": (
        "scientists researchers discovery physics|space nasa rocket planet telescope|software computer internet "
        "users|phone app device apple google microsoft|artificial intelligence robot chip technology|hackers data "
        "privacy cyber online|social media facebook twitter platform|video games console broadband|fossil archaeology "
        "dinosaur genome|chercheurs scientifiques découverte|espace fusée planète astronomes|logiciel ordinateur "
        "internet numérique|smartphone application réseaux sociaux utilisateurs|intelligence artificielle technologie "
        "données pirates|site web navigateur moteur de recherche en ligne|tablette écran téléphone mobile opérateur "
        "fibre|jeu vidéo console robot connecté innovation|piratage faille mot de passe messagerie internautes|sonde "
        "satellite mars lune galaxie"
    ),
    "health": (
        "hospital doctors patients nurses|virus epidemic outbreak infection cases|vaccine covid pandemic flu|cancer "
        "disease treatment drug|mental health depression stress sleep|diet obesity nutrition exercise|pregnancy "
        "surgery symptoms medical|hôpital médecins patients soins|virus épidémie vaccin coronavirus|cancer maladie "
        "traitement médicament|santé sommeil alimentation obésité cerveau|grossesse symptômes tabac "
        "sanitaire|dépistage tests masques contamination confinement|risque étude diabète cardiaque "
        "chirurgie|soignants urgences pharmacie malades"
    ),
    "environment": (
        "climate change warming emissions carbon|pollution plastic waste recycling|species wildlife extinction "
        "biodiversity|forest deforestation ocean glacier|renewable energy solar wind ecology|climat réchauffement "
        "émissions carbone|pollution plastique déchets recyclage|espèces animaux biodiversité protection|forêt océan "
        "glaciers sécheresse environnement|pesticides écologie énergies renouvelables|écologique transition gaz à "
        "effet de serre planète|ong nature sauvage menacées réserve littoral|qualité de l'air particules eau nappes "
        "glyphosate|oiseaux abeilles loups baleines corail|canicule températures fonte banquise|conservation habitat "
        "endangered sewage rivers"
    ),
    "sport": (
        "football match goal league club|coach team players season win|tennis open final champion|rugby cricket "
        "basketball baseball hockey golf|olympic medal athlete race record|transfer striker manager cup|football match"
        " but ligue club|entraîneur équipe joueurs victoire championnat|tennis rugby cyclisme tournoi "
        "finale|olympiques médaille athlète course pilote"
    ),
    "culture": (
        "film actor director cinema oscar|singer album music concert band|television series show presenter star|book "
        "novel writer prize|museum exhibition painting artist theatre|celebrity wedding fashion fans actress|film "
        "acteur réalisateur cinéma festival|chanteur album musique concert|télévision émission série animateur "
        "chaîne|livre roman écrivain musée exposition théâtre|star actrice couple mariage mode "
        "célébrité|téléspectateurs audiences épisode saison téléréalité|humoriste comédien spectacle scène "
        "tournée|patrimoine œuvre peintre bande dessinée"
    ),
    # No topic: everyday mail.
    "": (
        "can you call me back|see you tomorrow at lunch|please find attached the document|let me know what you "
        "think|thanks for your message|the meeting is moved to thursday|sorry I am late|happy birthday love you|please"
        " review the draft and send comments|I am out of the office|are you free tonight|here is the file you asked "
        "for|ok sounds good|how are you doing|recipe butter flour oven stir|peux-tu me rappeler|à demain pour "
        "déjeuner|veuillez trouver ci-joint le document|merci pour votre message|la réunion est décalée à jeudi|désolé"
        " je suis en retard|bonjour cordialement|bon anniversaire bisous|pourriez-vous m'envoyer une attestation|je "
        "suis absent du bureau|recette beurre farine four"
    ),
}
