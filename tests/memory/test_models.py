"""The models that memory and search share."""

import json

import pytest

from backstay_services.runtime import bert
from backstay_services.runtime.models import CrossEncoder, Embedder, Loader
from tests.support.transformers import make_cross_encoder, make_embedder

SYNONYMS = [("deploy", "release"), ("database", "postgres")]


def loaded(kind, name):
    loader = Loader(kind, str(name), "THE_SETTING")
    return loader.get(), loader.problem


def test_texts_of_one_meaning_are_close_whatever_their_company(tmp_path):
    model, problem = loaded(Embedder, make_embedder(tmp_path, SYNONYMS))
    vectors = model.embed(["how do we deploy", "Release it", "postgres", "", "\ud800 " + "x " * 100_000])
    assert (vectors @ vectors[0]).tolist() == pytest.approx([1, 1, 0, 0, 0], abs=0.01)
    assert model.embed(["Release it"])[0].tolist() == vectors[1].tolist()
    assert problem == ""


def test_a_cross_encoder_reads_the_text_after_a_long_query(tmp_path):
    model, _ = loaded(CrossEncoder, make_cross_encoder(tmp_path, ["helm"]))
    scores = model.score("helm " * 5000, ["use helm here", "use make here", ""])
    assert scores.tolist() == pytest.approx([5, -5, -5], abs=0.5)


def test_a_model_may_come_as_onnx(tmp_path):
    checkpoint = make_embedder(tmp_path, SYNONYMS) / "model.safetensors"
    (tmp_path / "model.onnx").write_bytes(bert.convert(checkpoint, json.loads((tmp_path / "config.json").read_text())))
    checkpoint.unlink()
    deploy, release = loaded(Embedder, tmp_path)[0].embed(["deploy", "release"])
    assert deploy @ release == pytest.approx(1)


def test_a_model_that_cannot_load_is_explained(tmp_path):
    assert loaded(Embedder, " Off ") == (None, "THE_SETTING is off.")
    model, problem = loaded(Embedder, tmp_path)
    assert model is None and "no config.json" in problem and "Set THE_SETTING" in problem
    assert "not a cross-encoder" in loaded(CrossEncoder, make_embedder(tmp_path / "a", SYNONYMS))[1]
    assert "not vectors" in loaded(Embedder, make_cross_encoder(tmp_path / "b", ["helm"]))[1]
