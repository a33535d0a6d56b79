import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage.datasets import load
from umbrage.text.language import english_parts, identify, unsupported
from umbrage.text.normalise import normalise

FOREIGN = {
    "es": ["Mañana vamos a la playa con mis amigos", "eres un idiota y nadie te quiere 😂😂"],
    "de": ["Die Katze ist dick und schläft viel", "halt die Fresse, du dummes Arschloch"],
    "fr": ["Le train a encore du retard ce matin", "ferme ta gueule espèce de connard"],
    "pt": ["Hoje eu não quero sair de casa", "você é um filho da puta"],
    "it": ["Domani andiamo al mare con gli amici", "sei proprio uno stronzo di merda"],
    "nl": ["Ik ga morgen met de fiets naar school", "hou je bek, stomme klootzak die je bent"],
    "sv": ["Filmen är slut och vi går hem", "du är en jävla idiot"],
    "pl": ["Dzisiaj jest bardzo ładna pogoda", "zamknij się ty głupi chuju"],
    "tr": ["Bugün hava çok güzel ve sıcak", "sen tam bir gerizekalısın defol git"],
    "id": ["Saya mau makan nasi goreng hari ini", "dasar kamu anjing bodoh sekali"],
    "tl": ["Kumusta ka na, matagal na tayong hindi nagkita", "putang ina mo gago ka"],
    "hi": ["aaj mausam bahut accha hai yaar", "tu bilkul pagal hai saale", "आज मौसम अच्छा है"],
    "fi": ["Tänään on todella kaunis päivä"],
    "vi": ["Hôm nay trời rất đẹp"],
    "sw": ["Habari za asubuhi rafiki yangu"],
    "ru": ["Сегодня очень хорошая погода", "ты идиот"],
    "uk": ["Я не знаю, що це таке і чому"],
    "el": ["Καλημέρα σε όλους"],
    "ar": ["الطقس جميل اليوم في المدينة"],
    "zh": ["今天天气很好", "你好"],
    "ja": ["今日はいい天気ですね"],
    "ko": ["오늘 날씨가 좋네요"],
    "th": ["วันนี้อากาศดีมาก"],
}
STILL_JUDGED = [
    *(
        "",
        "12345",
        "🖕",
        "lol",
        "die",
        "hola",
        "¯\\_(ツ)_/¯",
        "ಠ_ಠ",
        "π is about 3",
        "asdf qwer zxcv",
    ),
    *(
        "f u c k y o u",
        "ѕtuріd іdіоt",
        "y0u 4r3 4n 1d10t",
        "hate dat hoe",
        "dem hoes aint loyal doe",
    ),
    *("yo wat da hell ya doin wit dat", "ah dinnae ken whit yer on aboot", "gg ez noob uninstall"),
    *("thanks Juan Carlos de la Cruz", "Los Angeles, San Diego, El Paso, Las Vegas, Santa Fe"),
    *("Ludwig van der Berg vs Otto von Habsburg", "sudo apt-get install libc6-dev && ls /etc/de"),
    *(
        "I ordered café au lait and crème brûlée",
        "my friend said привет to me",
        "oh well, c'est la vie",
    ),
]


def marks(texts, languages):
    cleaned = normalise(texts)
    found = unsupported(cleaned, languages).tolist()
    assert unsupported(pl.Series(cleaned, dtype=pl.String), languages).tolist() == found
    return found


@pytest.mark.parametrize(("language", "texts"), FOREIGN.items())
def test_other_languages_are_marked_unless_listed(language, texts):
    assert all(marks(texts, ["en"]))
    assert not any(marks(texts, [language]) + marks(texts, ["en", language]) + marks(texts, []))
    assert identify(texts[0]) == language


@pytest.mark.parametrize("text", STILL_JUDGED)
def test_text_that_is_not_clearly_foreign_is_judged(text):
    assert marks([text], ["en"]) == [False]


def test_english_is_foreign_to_a_german_model():
    assert marks(["I think that you should have asked them first", "ok cool"], ["de"]) == [
        True,
        False,
    ]


def test_a_listed_language_that_is_unknown_rules_nothing_out():
    assert marks(FOREIGN["es"], ["an"]) == [False, False]


def test_identify_english_and_nothing():
    assert [identify(text) for text in ("You are an idiot", "hello", "123 🙂")] == [
        "en",
        "en",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Filmen är slut och vi går hem", ""),
        ("Die Katze ist dick, die war so fat", ""),
        ("Le train a encore du retard ce matin 🖕", ""),
        ("Hola amigo, como estas hoy, you are a stupid idiot", "you are a stupid idiot"),
        ("Ich habe heute keine Zeit, f*ck you", "fuck you"),
        ("Das ist mir völlig egal, go kill yourself, und zwar sofort", "go kill yourself"),
        ("Je ne sais pas pourquoi, i hope you die", "i hope you die"),
        ("Ich weiß nicht warum, aber i hope you die", "i hope you die"),
        ("сегодня хорошая погода asshole", "asshole"),
        ("今天天气很好fuck you今天天气很好", "fuck you"),
    ],
)
def test_english_parts(text, english):
    assert english_parts(normalise([text])[0]) == english


WORDS = [word for texts in FOREIGN.values() for word in texts[0].split()] + ["the", "you", "a/b"]


@given(st.lists(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join), max_size=8))
def test_lists_and_columns_agree(texts):
    assert len(marks(texts, ["en"])) == len(texts)


@pytest.mark.parametrize(("name", "low", "high"), [("olid", 0, 0.001), ("germeval2018", 0.98, 1)])
def test_share_marked_in_real_tweets(public_data, name, low, high):
    assert low <= unsupported(normalise(load(name, "train")["text"]), ["en"]).mean() <= high
