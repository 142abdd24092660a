import pytest

from thingraph.extraction.language import is_foreign

FRENCH = (
    "Marie Curie est née à Varsovie et elle a passé sa vie dans un laboratoire, où elle travaillait avec son "
    "mari sur les propriétés du radium. "
)
GERMAN = (
    "Marie Curie wurde in Warschau geboren und zog nach Paris, wo sie mit ihrem Mann die Strahlung des "
    "Radiums untersuchte, für die sie einen Preis bekam. "
)
SPANISH = (
    "Marie Curie nació en Varsovia y se mudó a París, donde estudió con su marido las propiedades del radio, "
    "por lo que recibió un premio. "
)
RUSSIAN = (
    "Мария Кюри родилась в Варшаве и переехала в Париж, где вместе с мужем изучала свойства радия и полония. "
)
CHINESE = "玛丽·居里出生于华沙，后来搬到巴黎，和她的丈夫一起研究镭的性质，并且两次获得了诺贝尔奖。"
ENGLISH = (
    "Marie Curie was born in Warsaw and moved to Paris, where she and her husband studied the radium that "
    "they had found. "
)
NAMES = (
    "Ludwig van Beethoven, Charles de Gaulle, Ursula von der Leyen, Leonardo da Vinci, Oscar de la Renta, "
    "José Ortega y Gasset, Las Vegas, Los Angeles, El Paso, Robin van den Berg, Guillermo del Toro\n"
)


@pytest.mark.parametrize("text", [FRENCH, FRENCH.upper(), GERMAN, SPANISH, RUSSIAN, CHINESE])
def test_another_language_is_told_from_fifty_words_on(text):
    assert is_foreign(text * 4)
    assert not is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        ENGLISH.upper(),
        FRENCH + ENGLISH,
        RUSSIAN + ENGLISH,
        NAMES,
        NAMES.lower(),
        NAMES.upper(),
        "2019\t3.5\t1,200\tα\t-7\n" * 5,
        "Acme buys rival. Shares jump. Chief executive quits. Board meets Monday in a hotel on a hill. ",
    ],
)
def test_english_mixed_text_names_and_numbers_are_read(text):
    assert not is_foreign(text * 5)
