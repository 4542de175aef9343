# POST /v1/segment in front of TF Serving: the light install, with no TensorFlow. From a clone:
# docker build -f serving/deploy/segment.Dockerfile -t storyseam-segment .
FROM python:3.11-slim AS build
WORKDIR /source
COPY LICENSE pyproject.toml requirements.lock setup.py ./
COPY components components
COPY examples examples
COPY keras_models keras_models
COPY pipelines pipelines
COPY serving serving
COPY storyseam storyseam
RUN python -m venv /opt/storyseam \
    && /opt/storyseam/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
COPY --from=build /opt/storyseam /opt/storyseam
USER 65532
EXPOSE 8502
ENTRYPOINT ["/opt/storyseam/bin/storyseam", "serve"]
