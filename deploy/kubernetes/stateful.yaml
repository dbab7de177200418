# The one instance that holds data sets, runs, models and monitors. It cannot be scaled out.
apiVersion: v1
kind: Service
metadata:
  name: rankbound
spec:
  selector: {app: rankbound}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rankbound
spec:
  serviceName: rankbound
  replicas: 1
  selector:
    matchLabels: {app: rankbound}
  template:
    metadata:
      labels: {app: rankbound}
    spec:
      automountServiceAccountToken: false
      # Otherwise the services' addresses would arrive as RANKBOUND_* variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: rankbound
          image: rankbound:0.1.0
          envFrom:
            - secretRef: {name: rankbound-tokens}
          env:
            - {name: RANKBOUND_THREADS, value: "2"}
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
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # The monitors are read back into memory before the ports open.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
