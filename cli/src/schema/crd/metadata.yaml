# What the API server asks of every object's metadata, written as a schema.
type: object
properties:
  name:
    type: string
    maxLength: 253
    x-kubernetes-validations:
    - rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$') || self == ''
      message: a name has only lower-case letters, digits, hyphens and dots, and a letter or digit at each end
  generateName: {type: string}
  namespace: {type: string}
  labels:
    type: object
    additionalProperties:
      type: string
      maxLength: 63
      x-kubernetes-validations:
      - rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
        message: a label's value has only letters, digits, hyphens, underscores and dots, and a letter or digit at each end
    x-kubernetes-validations:
    - rule: >-
        self.all(key, key.matches('^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
      message: a label's key is a name of at most 63 letters, digits, hyphens, underscores and dots, after any domain and a slash
  annotations:
    type: object
    additionalProperties: {type: string}
    x-kubernetes-validations:
    - rule: >-
        self.all(key, key.matches('(?i)^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
      message: an annotation's key is a name of at most 63 letters, digits, hyphens, underscores and dots, after any domain and a slash
  finalizers: {type: array, items: {type: string}}
  ownerReferences: {type: array}
  # The API server sets these.
  creationTimestamp: {}
  deletionGracePeriodSeconds: {}
  deletionTimestamp: {}
  generation: {}
  managedFields: {}
  resourceVersion: {}
  selfLink: {}
  uid: {}
