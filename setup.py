"""Packaging. Beam ships the package to its workers through this file (``--setup_file``)."""

from setuptools import find_packages, setup

LIGHT = [
    "aiohttp>=3.10",
    "beautifulsoup4>=4.13",
    "budoux>=0.7",
    "click>=8.2",
    "ftfy>=6.2",
    "grpcio>=1.66",
    "huggingface-hub>=1",
    "numpy>=2",
    "onnxruntime>=1.23",
    "protobuf>=5.26",
    "pycld2>=0.42",
    "pysubs2>=1.7",
    "regex>=2024.4",
    "safetensors>=0.5",
    "sentencepiece>=0.2.1",
    "sentencex>=1.0.32,<2",
    "stopwordsiso>=0.7",
    "tqdm>=4.66",
    "ttconv>=1.2",
    "urllib3>=2.2",
]
PIPELINE = [
    "apache-beam>=2.78,<3",
    "boto3>=1.35",
    "dask>=2024.4.2",
    "distributed>=2024.4.2",
    "filelock>=3.15",
    "google-crc32c>=1.7",
    "joblib>=1.4",
    "keras>=3.15.1,<4,!=3.16.0",  # 3.16.0 drops the mask after an RNN layer
    "keras-hub>=0.32,<1",
    "matplotlib>=3.9",
    "mlflow>=3.18,<4",
    "nltk>=3.10",
    "onnx>=1.18",
    "orjson>=3.10",
    "pydantic>=2.10,<3",
    "pyyaml>=6",
    "scikit-learn>=1.6",
    "snowballstemmer>=3",
    "tensorflow>=2.21,<2.22",
    "tensorflow-serving-api>=2.21,<2.22",
    "tensorflow-text>=2.21.1,<2.22",
]
GPU = [*PIPELINE, "tensorflow[and-cuda]; sys_platform == 'linux'"]
DEVELOPMENT = [
    "duckdb",
    "hypothesis",
    "import-linter",
    "jax",
    "marionette-driver>=3.8; sys_platform == 'linux'",  # on macOS it holds psutil back
    "markdown-it-py",
    "mypy",
    "openapi-spec-validator",
    "playwright",
    "psutil",
    "pytest",
    "pytest-xdist",
    "ruff",
    "segeval",
    "trustme",
    "types-PyYAML",
    "types-tqdm",
]

setup(
    name="storyseam",
    version="0.1.0",
    description="Find story boundaries and speaker changes in transcripts, from the text alone.",
    license="Apache-2.0",
    python_requires=">=3.11",
    # storyseam/ links to the four other code folders and examples/, so they install inside it.
    packages=find_packages(include=["storyseam", "storyseam.*"]),
    package_data={
        "storyseam": ["py.typed", "examples/corpus/*.jsonl"],
        "storyseam.bundled": ["**/*.json", "**/*.npz", "**/*.onnx"],
        "storyseam.pipelines": ["configs/**/*"],
        "storyseam.serving.deploy": ["*.*"],
        "storyseam.writers.page": ["page.*", "script/**/*.js"],
    },
    install_requires=LIGHT,
    extras_require={"pipeline": PIPELINE, "gpu": GPU, "dev": DEVELOPMENT},
    entry_points={"console_scripts": ["storyseam = storyseam.cli:main"]},
)
