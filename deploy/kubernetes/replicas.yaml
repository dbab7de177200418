# Replicas on PostgreSQL, each of which serves any call. See docs/deployment.md.
apiVersion: v1
kind: Service
metadata:
  name: rankbound-replicas
spec:
  selector: {app: rankbound-replicas}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rankbound-replicas
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: rankbound-replicas}
  template:
    metadata:
      labels: {app: rankbound-replicas}
    spec:
      automountServiceAccountToken: false
      # Otherwise the services' addresses would arrive as RANKBOUND_* variables.
      enableServiceLinks: false
      # The delay before stopping, the drain, and some to spare.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: rankbound-replicas}
      containers:
        - name: rankbound
          image: rankbound:0.1.0
          envFrom:
            - secretRef: {name: rankbound-tokens}
          env:
            - {name: RANKBOUND_DRAIN_SECONDS, value: "20"}
            - name: RANKBOUND_DATABASE
              valueFrom:
                secretKeyRef: {name: rankbound-database, key: url}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: 500m, memory: 8Gi}
            limits: {cpu: "2", memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # These read the server's own settings, so they also work with TLS.
          readinessProbe:
            exec: {command: [rankbound-server, health]}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            exec: {command: [rankbound-server, health, --alive]}
            timeoutSeconds: 5
          # The monitors are read back into memory before the ports open.
          startupProbe:
            exec: {command: [rankbound-server, health, --alive]}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          # Calls keep coming until every node has heard that the pod is going.
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rankbound-replicas
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: rankbound-replicas}
