# Expects a volume claim named storyseam-models that holds a pipeline's serving folder.
# Neither container authenticates anybody: keep the service inside the cluster, or behind a gateway.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storyseam
spec:
  replicas: 2
  selector:
    matchLabels: {app: storyseam}
  template:
    metadata:
      labels: {app: storyseam}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8501"
        prometheus.io/path: /monitoring/prometheus/metrics
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: serving
          # 2.20.0 lacks the Unicode data for CaseFoldUTF8, which the first release's exports use.
          image: tensorflow/serving:2.19.1
          command: [tensorflow_model_server]
          args:
            - --port=8500
            - --rest_api_port=8501
            - --model_config_file=/config/models.config
            - --allow_version_labels_for_unavailable_models=true
            - --enable_batching=true
            - --batching_parameters_file=/config/batching.config
            - --monitoring_config_file=/config/monitoring.config
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: rest, containerPort: 8501}
          startupProbe:
            tcpSocket: {port: rest}
            periodSeconds: 5
            failureThreshold: 60
          # Unlike the status route, this one fails when no version is loaded.
          readinessProbe:
            httpGet: {path: /v1/models/stories/metadata, port: rest}
          livenessProbe:
            tcpSocket: {port: grpc}
          # Time for the service to stop sending requests here, and for the last ones to end.
          lifecycle:
            preStop:
              exec: {command: [sleep, "45"]}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 4Gi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: config, mountPath: /config, readOnly: true}
        # POST /v1/segment: a transcript in, stories out. kustomization.yaml names its image.
        - name: segment
          image: storyseam-segment
          args:
            - --backend=grpc://127.0.0.1:8500
            - --host=0.0.0.0
            - --rest_api_port=8502
          ports:
            - {name: segment, containerPort: 8502}
          readinessProbe:
            httpGet: {path: /v1/openapi.json, port: segment}
          livenessProbe:
            tcpSocket: {port: segment}
            initialDelaySeconds: 30
          # Its last requests then get 30 seconds, and so end before TF Serving does.
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: storyseam-models, readOnly: true}
        - name: config
          configMap: {name: storyseam-config}
---
apiVersion: v1
kind: Service
metadata:
  name: storyseam
spec:
  selector: {app: storyseam}
  ports:
    - {name: grpc, port: 8500, targetPort: grpc}
    - {name: rest, port: 8501, targetPort: rest}
    - {name: segment, port: 8502, targetPort: segment}
