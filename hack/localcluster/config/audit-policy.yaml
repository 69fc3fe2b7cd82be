# Every request by the operator, once, so that tests can count its writes and look for refusals.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
rules:
  - level: Metadata
    userGroups: ["system:serviceaccounts:dbwright-system"]
