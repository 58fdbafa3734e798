"""Turn a model's name into a `compiled` folder that ONNX Runtime loads.

The default models are assembled from a graph in `graphs/` and weights that `download` fetches.
Any other goes through the `compiler`, which needs torch.
"""
