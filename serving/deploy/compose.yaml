# SERVING=$PWD/runs/news/serving docker compose -f serving/deploy/compose.yaml up
services:
  storyseam:
    # 2.20.0 lacks the Unicode data for CaseFoldUTF8, which the first release's exports use.
    image: tensorflow/serving:2.19.1
    entrypoint: tensorflow_model_server
    command:
      - --port=8500
      - --rest_api_port=8501
      - --model_config_file=/config/models.config
      - --model_config_file_poll_wait_seconds=30
      - --allow_version_labels_for_unavailable_models=true
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
      - --monitoring_config_file=/config/monitoring.config
    # TF Serving authenticates nobody, so the ports stay on loopback.
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    volumes:
      - ${SERVING:?the absolute path of a serving folder}:/models:ro
      - .:/config:ro
    restart: unless-stopped

  # POST /v1/segment: a transcript in, stories out.
  segment:
    build:
      context: ../..
      dockerfile: serving/deploy/segment.Dockerfile
    image: storyseam-segment
    command:
      - --backend=grpc://storyseam:8500
      - --host=0.0.0.0
      - --rest_api_port=8502
    ports:
      - 127.0.0.1:8502:8502
    depends_on: [storyseam]
    read_only: true
    stop_grace_period: 35s
    restart: unless-stopped
