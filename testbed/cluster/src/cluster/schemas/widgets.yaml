# A CRD of our own, with each feature of a schema that the checker implements.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.infrastructure.cluster.x-k8s.io}
spec:
  group: infrastructure.cluster.x-k8s.io
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {replicas: {type: integer}}}
          spec:
            type: object
            required: [size]
            x-kubernetes-validations:
            - rule: "!has(self.replicas) || !has(self.scaling)"
            - rule: "!has(oldSelf.region) || has(self.region)"
            - rule: self.?disk.type.orValue('gp3') != 'io2' || self.size == 'large'
            - rule: "!has(self.__namespace__) || self.__namespace__ != 'web'"
            properties:
              size: {type: string, enum: [small, large]}
              namespace: {type: string, maxLength: 10}
              replicas: {type: integer, format: int32}
              ratio: {type: number, minimum: 0, maximum: 2, exclusiveMaximum: true}
              region:
                type: string
                minLength: 2
                maxLength: 20
                x-kubernetes-validations: [{rule: self == oldSelf}, {rule: self.size() != 19}]
              generation:
                type: integer
                maximum: 10
                x-kubernetes-validations:
                - {rule: "oldSelf.hasValue() ? self >= oldSelf.value() : self <= 1", optionalOldSelf: true}
              surge:
                x-kubernetes-int-or-string: true
                x-kubernetes-validations: [{rule: "type(self) == int ? self < 3 : self.endsWith('%')"}]
              scaling:
                type: object
                required: [max]
                properties:
                  min: {type: integer, default: 1}
                  max: {type: integer, multipleOf: 2}
                x-kubernetes-validations: [{rule: self.min <= self.max, fieldPath: .min}]
              disk:
                type: object
                default: {type: gp3}
                properties:
                  type: {type: string, default: gp3, enum: [gp3, io2]}
                  max-iops: {type: integer}
                x-kubernetes-validations: [{rule: self.type != 'io2' || self.max__dash__iops > 1}]
              source:
                type: object
                oneOf: [{required: [id]}, {required: [name]}]
                not: {required: [legacy]}
                properties:
                  id: {type: string, pattern: '^h-[\da-f]{17}$'}
                  name: {type: string, allOf: [{pattern: '^\w+$'}, {maxLength: 3}]}
                  legacy: {type: boolean}
              zones:
                type: array
                maxItems: 4
                x-kubernetes-list-type: set
                items: {type: string, maxLength: 20}
                x-kubernetes-validations: [{rule: size(self) != size(oldSelf) || self == oldSelf}]
              ports:
                type: array
                maxItems: 4
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer, minimum: 1}
                    protocol: {type: string, default: TCP, enum: [TCP, UDP]}
                    name: {type: string, maxLength: 5, x-kubernetes-validations: [{rule: self == oldSelf}]}
              networks:
                type: array
                minItems: 1
                maxItems: 3
                items:
                  type: string
                  maxLength: 43
                  x-kubernetes-validations: [{rule: isCIDR(self) && cidr(self).prefixLength() <= 30}]
                x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]
              tags:
                type: object
                maxProperties: 2
                additionalProperties: {type: string, maxLength: 4}
              issuer:
                type: string
                maxLength: 100
                x-kubernetes-validations: [{rule: isURL(self) && url(self).getScheme() == 'https'}]
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: boolean}}}
              note: {type: string, nullable: true}
              address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
              block: {type: string, format: cidr}
              data: {type: string, format: byte}
              day: {type: string, format: date}
              host: {type: string, format: hostname}
              id: {type: string, format: uuid}
              link: {type: string, format: uri}
              mac: {type: string, format: mac}
              timeout: {type: string, format: duration}
              until:
                type: string
                format: date-time
                x-kubernetes-validations: [{rule: self > timestamp('2020-01-01T00:00:00Z')}]
