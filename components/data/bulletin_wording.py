"""What presenters say around their stories, by language. A model wrote these phrases."""

from typing import NamedTuple


class Wording(NamedTuple):
    """Each field is some phrases, with a bar between two."""

    names: str
    shows: str
    greetings: str
    idents: str
    menus: str
    #: Before a headline other than the first.
    links: str
    teasers: str
    stay: str
    ends: str
    farewells: str
    #: Within and between stories. English needs none, since real bulletins teach them.
    hand_overs: str = ""
    sign_offs: str = ""
    transitions: str = ""


WORDINGS = {
    "en": Wording(
        "Ana Ruiz|Tom Baker|Priya Shah|David Okoro|Ellen Marsh|Li Chen|Sam Roe",
        "the news|the Evening Report|the Morning Briefing|the programme|the World at Noon",
        "Good evening.|Good morning.|Hello.|Hello and welcome.|Good afternoon.",
        "This is {show}.|I'm {name}.|Welcome to {show}, with {name}.|You're listening to {show}.|"
        "It's ten o'clock, and I'm {name}.|Thanks for joining us.",
        "The headlines.|Our main stories.|Coming up.|On {show} today.|Here's what's ahead.",
        "|||Also, |And |Plus, |Later, ",
        "Still to come.|Coming up after the break.|Later in {show}.|When we come back.",
        "Stay with us.|We'll be right back.|You're listening to {show}.|That's next.",
        "That's all for now.|And that's {show}.|That's it from us.|That does it for today.",
        "I'm {name}.|Thanks for listening.|We're back tomorrow.|There's more on our website.|"
        "Join us again next time.|Goodbye.|Have a good night.",
    ),
    "de": Wording(
        "Anna Weber|Jonas Krüger|Leyla Aydin|Martin Huber|Petra Lang|Felix Brandt|Ute Sommer",
        "den Nachrichten|unserem Abendjournal|den Themen des Tages|unserer Sendung",
        "Guten Abend.|Guten Morgen.|Guten Tag, meine Damen und Herren.|Hallo und willkommen.",
        "Ich bin {name}.|Willkommen zu {show}, mit {name}.|Es ist zehn Uhr, im Studio {name}.|"
        "Schön, dass Sie dabei sind.",
        "Die Schlagzeilen.|Das sind unsere Themen.|Zunächst der Überblick.",
        "|||Außerdem: |Und: ",
        "Gleich bei uns.|Nach einer kurzen Pause.|Später in der Sendung.",
        "Bleiben Sie dran.|Wir sind gleich zurück.",
        "Das waren die Nachrichten.|So weit die Meldungen.|Das war es für heute.",
        "Danke fürs Zuhören.|Wir melden uns morgen wieder.|Mehr finden Sie auf unserer Seite.|"
        "Auf Wiedersehen.|Ihnen einen schönen Abend.",
        "{name} berichtet.|Einzelheiten von {name}.|Mehr dazu von unserer Korrespondentin {name}.",
        "{name} berichtete.|Ein Bericht von {name}.|Vielen Dank, {name}.",
        "Weitere Meldungen.|Zu einem anderen Thema.|Und nun ins Ausland.|Zurück ins Inland.|"
        "Und zum Schluss noch dies.",
    ),
    "es": Wording(
        "Ana Ruiz|Javier Molina|Lucía Paredes|Diego Salas|Marta Ibáñez|Pablo Quiroga|Elena Soto",
        "el informativo|el noticiero de la noche|el boletín de la mañana|nuestro programa",
        "Buenas noches.|Buenos días.|Hola, ¿qué tal?|Muy buenas tardes.|Saludos y bienvenidos.",
        "Comienza {show}.|Les habla {name}.|Esto es {show}, con {name}.|Son las diez, soy {name}.|"
        "Gracias por acompañarnos.",
        "Los titulares.|Estas son las noticias del día.|Hoy en {show}.|Empezamos con el sumario.",
        "|||Además, |Y |También, |Hablaremos de esto: ",
        "Enseguida.|Después de la pausa.|Más adelante en {show}.|Al volver.",
        "No se vayan.|Volvemos en un momento.|Sigan con nosotros.",
        "Es todo por ahora.|Así termina {show}.|Hasta aquí las noticias.|Con esto nos despedimos.",
        "Les habló {name}.|Gracias por su atención.|Volvemos mañana.|Hay más en nuestra web.|"
        "Hasta pronto.|Que descansen.",
        "Informa {name}.|{name} nos lo cuenta.|Los detalles, con {name}.|Adelante, {name}.|"
        "Allí está nuestra corresponsal, {name}.|Es un reportaje de {name}.|Lo escuchamos.",
        "Informó {name}.|Gracias, {name}.|Era la crónica de {name}.",
        "En otras noticias.|Cambiamos de asunto.|Más cosas.|Vamos con la crónica internacional.|"
        "Pasamos a otro tema.|Y para terminar, esta historia.|Volvemos a nuestro país.",
    ),
    "fr": Wording(
        "Claire Morel|Julien Faure|Aïcha Diallo|Marc Lenoir|Sophie Garnier|Karim Bensaïd|Léa Roux",
        "le journal|le journal du soir|notre édition de midi|votre rendez-vous d'information",
        "Bonsoir.|Bonjour à tous.|Madame, Monsieur, bonsoir.|Bonjour et bienvenue.",
        "Voici {show}.|Bienvenue dans {show}, avec {name}.|Il est dix heures, {name} au micro.|"
        "Vous écoutez {show}.|Merci de nous rejoindre.",
        "Les titres.|À la une aujourd'hui.|Au sommaire de cette édition.|Voici l'essentiel.",
        "|||Et puis, |Et |Enfin, |Nous y reviendrons : ",
        "À suivre.|Dans un instant.|Plus tard dans {show}.|Après la pause.",
        "Restez avec nous.|À tout de suite.|Vous écoutez {show}.",
        "C'est la fin de ce journal.|C'était {show}.|Voilà pour l'essentiel.|C'est tout.",
        "Merci, {name}.|Merci de nous avoir suivis.|On se retrouve demain.|"
        "L'information continue sur notre site.|Au revoir.|Très bonne soirée.",
        "Les explications de {name}.|Reportage de {name}.|Les précisions de {name}.|On l'écoute.|"
        "Sur place, notre correspondante {name}.|Le récit de {name}.|{name}.",
        "Un reportage de {name}.|Merci, {name}.|Des propos recueillis par {name}.",
        "Dans le reste de l'actualité.|On change de sujet.|À l'étranger maintenant.|"
        "Autre titre du jour.|Et on termine avec cette histoire.|Retour en France.",
    ),
}
