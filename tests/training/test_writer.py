import json

import torch
from safetensors.torch import save_file

from thingraph.training.network.writer import Writer

WIDTH, PIECES = 16, 61


def write_random_gpt2(folder):
    """Its logits are so far apart that sampling always takes the likeliest piece."""
    torch.manual_seed(0)
    weights = {"wte.weight": torch.randn(PIECES, WIDTH), "wpe.weight": 3 * torch.randn(20, WIDTH)}
    sizes = {"attn.c_attn": (1, 3), "attn.c_proj": (1, 1), "mlp.c_fc": (1, 4), "mlp.c_proj": (4, 1)}
    for layer in ("h.0", "h.1"):
        for name, (inputs, outputs) in sizes.items():
            weights[f"{layer}.{name}.weight"] = torch.randn(inputs * WIDTH, outputs * WIDTH) / 4
            weights[f"{layer}.{name}.bias"] = torch.randn(outputs * WIDTH) / 10
    for name, gain in {"h.0.ln_1": 1, "h.0.ln_2": 1, "h.1.ln_1": 1, "h.1.ln_2": 1, "ln_f": 1e4}.items():
        weights |= {f"{name}.weight": gain * torch.ones(WIDTH), f"{name}.bias": torch.zeros(WIDTH)}
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps({"n_layer": 2, "n_head": 2, "eos_token_id": 0}))


def test_a_text_goes_on_the_same_way_from_any_of_its_openings(tmp_path):
    write_random_gpt2(tmp_path)
    writer, openings = Writer(str(tmp_path), torch.device("cpu")), torch.randint(PIECES, (5, 3))
    texts = writer.write(openings, 14)
    assert torch.equal(texts[:, :3], openings)
    assert len(texts[:, 3:].unique()) > 5
    for length in (4, 9, 13):
        assert torch.equal(writer.write(texts[:, :length], 14), texts)
