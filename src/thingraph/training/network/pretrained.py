"""Starts a joint network from a public BERT or RoBERTa encoder."""

import json
import os
from pathlib import Path

import torch
from safetensors.torch import load_file

from thingraph.extraction.model_folder import Architecture, ModelConfig
from thingraph.extraction.pieces import Speller
from thingraph.ontology.predicates import PREDICATES
from thingraph.ontology.types import TYPES
from thingraph.training.network.encoder import POSITION_COUNT
from thingraph.training.network.joint import JointNetwork

_LAYER_PARTS = {
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


def pretrained_file(encoder: str, name: str) -> Path:
    """A file of a local folder, or of a model on the Hugging Face hub."""
    if Path(encoder).is_dir():
        return Path(encoder, name)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(encoder, name))


def load_student(encoder: str, layer_count: int) -> tuple[JointNetwork, Speller]:
    return load_pretrained(encoder, layer_count=layer_count, head_width=256, feature_width=64, bounded=True)


def load_teacher(encoder: str) -> tuple[JointNetwork, Speller]:
    return load_pretrained(encoder, layer_count=24, head_width=512, feature_width=128, bounded=False)


def load_pretrained(
    encoder: str, *, layer_count: int, head_width: int, feature_width: int, bounded: bool
) -> tuple[JointNetwork, Speller]:
    """A network with the encoder's first layers and untrained heads."""
    settings = json.loads(pretrained_file(encoder, "config.json").read_bytes())
    architecture = Architecture(
        piece_count=settings["vocab_size"],
        layer_count=min(layer_count, settings["num_hidden_layers"]),
        width=settings["hidden_size"],
        inner_width=settings["intermediate_size"],
        attention_heads=settings["num_attention_heads"],
        head_width=head_width,
        feature_width=feature_width,
        bounded=bounded,
    )
    network = JointNetwork(ModelConfig(architecture=architecture, types=TYPES, predicates=PREDICATES))
    source = {
        name.removeprefix(settings["model_type"] + "."): tensor.float()
        for name, tensor in load_file(pretrained_file(encoder, "model.safetensors")).items()
    }
    # RoBERTa's table starts with two unused positions.
    positions = source["embeddings.position_embeddings.weight"][-POSITION_COUNT:]
    state = {
        "pieces.weight": source["embeddings.word_embeddings.weight"],
        "positions.weight": positions + source["embeddings.token_type_embeddings.weight"][0],
        "shapes.weight": network.encoder.shapes.weight,
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for index in range(architecture.layer_count):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            state |= {
                f"{ours}.{part}.{kind}": source[f"{theirs}.{name}.{kind}"]
                for part, name in _LAYER_PARTS.items()
            }
            state[f"{ours}.query_key_value.{kind}"] = torch.cat(
                [source[f"{theirs}.attention.self.{name}.{kind}"] for name in ("query", "key", "value")]
            )
    network.encoder.load_state_dict(state)
    return network, Speller(pretrained_file(encoder, "tokenizer.json"))
