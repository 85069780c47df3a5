"""A tiny static embedding model, so that no test downloads one."""

import string

import numpy as np
from model2vec import StaticModel
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

SYNONYMS = [("login", "authenticate", "signin"), ("delete", "remove", "erase"), ("invoice", "bill", "receipt")]
DIMENSIONS = 32


def make_model(folder):
    """Synonyms share a strong vector; any other word is the mean of its letters' weak ones."""
    random = np.random.default_rng(0)
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    vectors = {piece: random.normal(0, 0.05, DIMENSIONS) for piece in ("[UNK]", "[PAD]", *letters)}
    for group in SYNONYMS:
        vectors |= dict.fromkeys(group, random.normal(0, 1, DIMENSIONS))
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(vectors)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    StaticModel(np.array(list(vectors.values()), np.float32), tokenizer, normalize=True).save_pretrained(folder)
    return folder
