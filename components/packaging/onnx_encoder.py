"""One layer of the sentence encoder as an ONNX graph, in ONNX Runtime's fused 8-bit operators."""

import onnx

from storyseam.bundled import place_of
from storyseam.bundled.encoder import HEADS, INNER_WIDTH, WIDTH

_LAYER = f"""
<ir_version: 9, opset_import: ["" : 18, "com.microsoft" : 1]>
layer (float[sentences, pieces, {WIDTH}] rows, int32[sentences] lengths)
    => (float[sentences, pieces, {WIDTH}] outputs) {{
  bytes, scale, zero = DynamicQuantizeLinear(rows)
  attended = com.microsoft.QAttention<num_heads = {HEADS}>(
      bytes, heads_kernel, heads_bias, scale, heads_scales, lengths, zero)
  joined = com.microsoft.DynamicQuantizeMatMul(attended, join_kernel, join_scales, "", join_bias)
  first_sum = Add(rows, joined)
  middle = LayerNormalization<epsilon = 1e-12>(first_sum, middle_gain, middle_shift)
  wide = com.microsoft.DynamicQuantizeMatMul(middle, up_kernel, up_scales, "", up_bias)
  active = com.microsoft.Gelu(wide)
  narrow = com.microsoft.DynamicQuantizeMatMul(active, down_kernel, down_scales, "", down_bias)
  last_sum = Add(middle, narrow)
  outputs = LayerNormalization<epsilon = 1e-12>(last_sum, last_gain, last_shift)
}}
"""
_KERNELS = {
    "heads": (WIDTH, 3 * WIDTH),
    "join": (WIDTH, WIDTH),
    "up": (WIDTH, INNER_WIDTH),
    "down": (INNER_WIDTH, WIDTH),
}


def encoder_layer_graph() -> bytes:
    """It holds no weights: the loader supplies each layer's."""
    model = onnx.parser.parse_model(_LAYER)

    def leave_place(name: str, data_type: int, *dims: int) -> None:
        model.graph.initializer.add(
            name=name, data_type=data_type, dims=dims, data_location=onnx.TensorProto.EXTERNAL
        ).external_data.add(key="location", value=place_of(name))

    for name, (inputs, outputs) in _KERNELS.items():
        leave_place(f"{name}_kernel", onnx.TensorProto.INT8, inputs, outputs)
        for part in ("scales", "bias"):
            leave_place(f"{name}_{part}", onnx.TensorProto.FLOAT, outputs)
    for name in ("middle_gain", "middle_shift", "last_gain", "last_shift"):
        leave_place(name, onnx.TensorProto.FLOAT, WIDTH)
    return model.SerializeToString()
