# What the API server stores in a HostedCluster and HyperShift then stops on, with the remedies that it takes.
rules: [cluster-settings, service-publishing, network-settings, network-overlap]

anchors:
  - &aws {type: AWS, aws: {region: us-east-1, cloudProviderConfig: {vpc: vpc-1}}}
  - &private-aws {type: AWS, aws: {endpointAccess: Private, cloudProviderConfig: {vpc: vpc-1}}}
  - &azure {type: Azure, azure: {azureAuthenticationConfig: {azureAuthenticationConfigType: WorkloadIdentities}}}
  - &openstack {type: OpenStack, openstack: {identityRef: {name: cloud, cloudName: openstack}}}
  - &api {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
  - &oauth {service: OAuthServer, servicePublishingStrategy: {type: Route}}
  - &konnectivity {service: Konnectivity, servicePublishingStrategy: {type: Route}}
  - &ignition {service: Ignition, servicePublishingStrategy: {type: Route}}
  - &sso {name: sso, issuer: {issuerURL: "https://sso.example.com", audiences: [console]}, claimMappings: {username: {claim: email}}}
  - &team {type: RequiredClaim, requiredClaim: {claim: team, requiredValue: shop}}
  - &bad-toleration {key: infra, operator: Exists, value: "yes"}
  - &bad-certificate {names: [localhost], servingCertificate: {name: cert}}
  - &faulty
    metadata: {annotations: {hypershift.openshift.io/destroy-grace-period: 2d}}
    spec:
      labels: {app: shop}
      tolerations: [*bad-toleration]
      additionalTrustBundle: {}
      platform: {type: Azure, azure: {vnetID: shop}}
      networking: {apiServer: {port: 0}}
      secretEncryption: {type: kms, kms: {provider: Azure, azure: {keyVaultType: ManagedHSM}}}
      configuration:
        authentication: {}
        network: {serviceNodePortRange: 32767-30000}
        proxy: {httpsProxy: "192.0.2.8:3128"}
        apiServer: {tlsSecurityProfile: {type: Custom}, servingCerts: {namedCertificates: [*bad-certificate]}}

cases:
  # Labels, the node selector and tolerations go into every control plane pod.
  - name: the label app is denied
    create: {from: hostedcluster, spec: {labels: {app: shop}}}
    expect: {deny: [cluster-settings], mentions: ["spec.labels"]}
    remedies: [{spec: {labels: {app: null, example.com/app: shop}}}]

  - name: the label name is denied
    create: {from: hostedcluster, spec: {labels: {name: shop}}}
    expect: {deny: [cluster-settings], mentions: ["spec.labels"]}
    remedies: [{spec: {labels: {name: null, example.com/app: shop}}}]

  - name: the label k8s-app is denied
    create: {from: hostedcluster, spec: {labels: {k8s-app: shop}}}
    expect: {deny: [cluster-settings], mentions: ["spec.labels"]}
    remedies: [{spec: {labels: {k8s-app: null, example.com/app: shop}}}]

  - name: the label olm.catalogSource is denied
    create: {from: hostedcluster, spec: {labels: {olm.catalogSource: shop}}}
    expect: {deny: [cluster-settings], mentions: ["spec.labels"]}
    remedies: [{spec: {labels: {olm.catalogSource: null, example.com/app: shop}}}]

  - name: the label of the catalogs is free when they run in the guest
    create: {from: hostedcluster, spec: {olmCatalogPlacement: guest, labels: {olm.catalogSource: shop}}}
    expect: {quiet: true}

  - name: a label that only a Service selects by warns
    create: {from: hostedcluster, spec: {labels: {hypershift.openshift.io/control-plane-component: shop}}}
    expect: {warn: [cluster-settings]}

  - name: adding the label app to a running cluster is denied
    old: {from: hostedcluster}
    change: {spec: {labels: {app: shop}}}
    expect: {deny: [cluster-settings]}

  - name: the label app.kubernetes.io/part-of passes
    create: {from: hostedcluster, spec: {labels: {app.kubernetes.io/part-of: shop}}}
    expect: {quiet: true}

  - name: a toleration with Exists and a value
    create: {from: hostedcluster, spec: {tolerations: [{key: infra, operator: Exists, value: "yes"}]}}
    expect: {deny: [cluster-settings], mentions: ["spec.tolerations[0].value"]}
    remedies:
      - {spec: {tolerations: [{key: infra, operator: Exists}]}}
      - {spec: {tolerations: [{key: infra, operator: Equal, value: "yes"}]}}

  - name: a toleration with the operator Equals
    create: {from: hostedcluster, spec: {tolerations: [{key: infra, operator: Equals}]}}
    expect: {deny: [cluster-settings], mentions: ["Equals"]}
    remedies: [{spec: {tolerations: [{key: infra, operator: Equal}]}}]

  - name: a toleration with the gated operator Gt warns
    create: {from: hostedcluster, spec: {tolerations: [{key: infra, operator: Gt, value: "5"}]}}
    expect: {warn: [cluster-settings]}

  - name: a toleration with no key and no operator
    create: {from: hostedcluster, spec: {tolerations: [{effect: NoSchedule}]}}
    expect: {deny: [cluster-settings], mentions: ["no key"]}
    remedies:
      - {spec: {tolerations: [{operator: Exists}]}}
      - {spec: {tolerations: [{key: infra}]}}

  - name: a toleration with a bad key
    create: {from: hostedcluster, spec: {tolerations: [{key: a b}]}}
    expect: {deny: [cluster-settings], mentions: ["[0].key"]}
    remedies: [{spec: {tolerations: [{key: a-b}]}}]

  - name: a toleration with a bad value
    create: {from: hostedcluster, spec: {tolerations: [{key: a, value: b c}]}}
    expect: {deny: [cluster-settings], mentions: ["[0].value"]}
    remedies: [{spec: {tolerations: [{key: a, value: b-c}]}}]

  - name: a toleration with an unknown effect
    create: {from: hostedcluster, spec: {tolerations: [{key: a, effect: noschedule}]}}
    expect: {deny: [cluster-settings], mentions: ["[0].effect"]}
    remedies: [{spec: {tolerations: [{key: a, effect: NoSchedule}]}}]

  - name: tolerationSeconds with NoSchedule
    create: {from: hostedcluster, spec: {tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 60}]}}
    expect: {deny: [cluster-settings], mentions: ["tolerationSeconds"]}
    remedies:
      - {spec: {tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 60}]}}
      - {spec: {tolerations: [{key: a, effect: NoSchedule}]}}

  - name: a node selector with a space in its value
    create: {from: hostedcluster, spec: {nodeSelector: {role: control plane}}}
    expect: {deny: [cluster-settings], mentions: ["spec.nodeSelector"]}
    remedies: [{spec: {nodeSelector: {role: ""}}}]

  # Authentication.
  - name: an empty authentication block warns
    create: {from: hostedcluster, spec: {configuration: {authentication: {}}}}
    expect: {warn: [cluster-settings], mentions: ["spec.configuration.authentication.type"]}
    remedies: [{spec: {configuration: {authentication: {type: IntegratedOAuth}}}}]

  - name: an issuer with no authentication type warns
    create: {from: hostedcluster, spec: {configuration: {authentication: {serviceAccountIssuer: "https://issuer.example.com"}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {configuration: {authentication: {type: IntegratedOAuth}}}}]

  - name: OIDC providers with no authentication type warn
    create: {from: hostedcluster, spec: {configuration: {authentication: {oidcProviders: [*sso]}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {configuration: {authentication: {type: OIDC}}}}]

  - name: an OIDC provider with the cluster's own issuer
    create: {from: hostedcluster, spec: {configuration: {authentication: {type: OIDC, oidcProviders: [{<<: *sso, issuer: {issuerURL: "https://kubernetes.default.svc", audiences: [console]}}]}}}}
    expect: {deny: [cluster-settings], mentions: ["issuerURL"]}
    remedies: [{spec: {configuration: {authentication: {oidcProviders: [*sso]}}}}]

  - name: one claim in two validation rules
    create: {from: hostedcluster, spec: {configuration: {authentication: {type: OIDC, oidcProviders: [{<<: *sso, claimValidationRules: [*team, *team]}]}}}}
    expect: {deny: [cluster-settings], mentions: ["team"]}
    remedies: [{spec: {configuration: {authentication: {oidcProviders: [{name: sso, claimValidationRules: [*team]}]}}}}]

  - name: an extra key in upper case
    create: {from: hostedcluster, spec: {configuration: {authentication: {type: OIDC, oidcProviders: [{<<: *sso, claimMappings: {username: {claim: sub}, extra: [{key: example.com/Team, valueExpression: claims.team}]}}]}}}}
    expect: {deny: [cluster-settings], mentions: ["Team"]}
    remedies: [{spec: {configuration: {authentication: {oidcProviders: [{name: sso, claimMappings: {extra: [{key: example.com/team, valueExpression: claims.team}]}}]}}}}]

  - name: a username from an email that is never verified warns
    create: {from: hostedcluster, spec: {configuration: {authentication: {type: OIDC, oidcProviders: [{<<: *sso, claimMappings: {username: {expression: claims.email}}}]}}}}
    expect: {warn: [cluster-settings], mentions: ["email_verified"]}
    remedies: [{spec: {configuration: {authentication: {oidcProviders: [{name: sso, claimValidationRules: [{type: CEL, cel: {expression: claims.email_verified == true, message: unverified}}]}]}}}}]

  - name: an identity provider of an unknown type warns
    create: {from: hostedcluster, spec: {configuration: {oauth: {identityProviders: [{name: users, type: htpasswd}]}}}}
    expect: {warn: [cluster-settings], mentions: ["HTPasswd"]}
    remedies: [{spec: {configuration: {oauth: {identityProviders: [{name: users, type: HTPasswd, htpasswd: {fileData: {name: users}}}]}}}}]

  - name: an identity provider without its block warns
    create: {from: hostedcluster, spec: {configuration: {oauth: {identityProviders: [{name: users, type: HTPasswd}]}}}}
    expect: {warn: [cluster-settings], mentions: ["identityProviders[0].htpasswd"]}
    remedies: [{spec: {configuration: {oauth: {identityProviders: [{name: users, type: HTPasswd, htpasswd: {fileData: {name: users}}}]}}}}]

  - name: an identity provider without its Secret warns
    create: {from: hostedcluster, spec: {configuration: {oauth: {identityProviders: [{name: users, type: HTPasswd, htpasswd: {}}]}}}}
    expect: {warn: [cluster-settings], mentions: ["fileData.name"]}
    remedies: [{spec: {configuration: {oauth: {identityProviders: [{name: users, type: HTPasswd, htpasswd: {fileData: {name: users}}}]}}}}]

  # The proxy.
  - name: an HTTPS proxy that is an address and a port
    create: {from: hostedcluster, spec: {configuration: {proxy: {httpsProxy: "192.0.2.8:3128"}}}}
    expect: {deny: [cluster-settings], mentions: ["httpsProxy"]}
    remedies: [{spec: {configuration: {proxy: {httpsProxy: "http://192.0.2.8:3128"}}}}]

  - name: an HTTPS proxy that is a bare host
    create: {from: hostedcluster, spec: {configuration: {proxy: {httpsProxy: "proxy.example.com"}}}}
    expect: {deny: [cluster-settings]}
    remedies: [{spec: {configuration: {proxy: {httpsProxy: "http://proxy.example.com"}}}}]

  - name: a host and a port warn, since Go takes the host for a scheme
    create: {from: hostedcluster, spec: {configuration: {proxy: {httpsProxy: "proxy.example.com:3128"}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {configuration: {proxy: {httpsProxy: "http://proxy.example.com:3128"}}}}]

  - name: an HTTP proxy with no scheme warns
    create: {from: hostedcluster, spec: {configuration: {proxy: {httpProxy: "192.0.2.8:3128"}}}}
    expect: {warn: [cluster-settings], mentions: ["httpProxy"]}

  - name: on a private cluster a bad HTTPS proxy warns
    create: {from: hostedcluster, spec: {platform: *private-aws, configuration: {proxy: {httpsProxy: proxy}}}}
    expect: {warn: [cluster-settings]}

  - name: a proxy's password is not repeated
    create: {from: hostedcluster, spec: {configuration: {proxy: {httpsProxy: "http://user:secret@proxy:port"}}}}
    expect: {deny: [cluster-settings], hides: [secret]}

  # The API server.
  - name: a Custom TLS profile with no custom block
    create: {from: hostedcluster, spec: {configuration: {apiServer: {tlsSecurityProfile: {type: Custom}}}}}
    expect: {deny: [cluster-settings], mentions: ["tlsSecurityProfile.custom"]}
    remedies: [{spec: {configuration: {apiServer: {tlsSecurityProfile: {custom: {minTLSVersion: VersionTLS13}}}}}}]

  - name: a TLS profile with no type
    create: {from: hostedcluster, spec: {configuration: {apiServer: {tlsSecurityProfile: {intermediate: {}}}}}}
    expect: {deny: [cluster-settings], mentions: ["tlsSecurityProfile.type"]}
    remedies: [{spec: {configuration: {apiServer: {tlsSecurityProfile: {type: Intermediate}}}}}]

  - name: a named certificate for localhost
    create: {from: hostedcluster, spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["localhost"], servingCertificate: {name: "cert"}}]}}}}}
    expect: {deny: [cluster-settings], mentions: ["localhost"]}
    remedies:
      - {spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["api.shop.example.com"], servingCertificate: {name: "cert"}}]}}}}}
      - {metadata: {annotations: {hypershift.openshift.io/skip-kas-conflict-san-validation: "true"}}}
      - {metadata: {annotations: {hypershift.openshift.io/disable-pki-reconciliation: "true"}}}
      - {spec: {platform: *private-aws}}

  - name: a named certificate for the internal name
    create: {from: hostedcluster, spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["api.prod.hypershift.local"], servingCertificate: {name: "cert"}}]}}}}}
    expect: {deny: [cluster-settings]}
    remedies: [{spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["api.shop.example.com"], servingCertificate: {name: "cert"}}]}}}}}]

  - name: a wildcard over the internal name
    create: {from: hostedcluster, spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["*.prod.hypershift.local"], servingCertificate: {name: "cert"}}]}}}}}
    expect: {deny: [cluster-settings]}
    remedies: [{spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["*.hypershift.local"], servingCertificate: {name: "cert"}}]}}}}}]

  - name: a named certificate for the external name warns
    create: {from: hostedcluster, spec: {services: [{service: APIServer, servicePublishingStrategy: {type: Route, route: {hostname: api.example.com}}}, *oauth, *konnectivity, *ignition], configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["*.example.com"], servingCertificate: {name: "cert"}}]}}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["api.shop.example.com"], servingCertificate: {name: "cert"}}]}}}}}]

  - name: a named certificate with no Secret
    create: {from: hostedcluster, spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["api.shop.example.com"], servingCertificate: {name: ""}}]}}}}}
    expect: {deny: [cluster-settings], mentions: ["servingCertificate.name"]}
    remedies: [{spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [{names: ["api.shop.example.com"], servingCertificate: {name: "cert"}}]}}}}}]

  # Platforms.
  - name: OpenStack with no machine network warns
    create: {from: hostedcluster, spec: {platform: *openstack, networking: {machineNetwork: null}}}
    expect: {warn: [cluster-settings], mentions: ["machineNetwork"]}
    remedies: [{spec: {networking: {machineNetwork: [{cidr: 10.0.0.0/16}]}}}]

  - name: OpenStack with two machine networks
    create: {from: hostedcluster, spec: {platform: *openstack, networking: {machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 10.1.0.0/16}]}}}
    expect: {deny: [cluster-settings], mentions: ["machineNetwork"]}
    remedies:
      - {spec: {networking: {machineNetwork: [{cidr: 10.0.0.0/16}]}}}
      - {spec: {platform: {openstack: {subnets: [{id: a}, {id: b}]}}}}

  - name: an empty AWS role
    create: {from: hostedcluster, spec: {platform: {type: AWS, aws: {cloudProviderConfig: {vpc: vpc-1}, rolesRef: {networkARN: "", ingressARN: ""}}}}}
    expect: {deny: [cluster-settings], mentions: ["networkARN"]}
    remedies: [{spec: {platform: {aws: {rolesRef: {networkARN: "arn:aws:iam::111122223333:role/r"}}}}}]

  - name: an empty AWS region
    create: {from: hostedcluster, spec: {platform: {type: AWS, aws: {cloudProviderConfig: {vpc: vpc-1}, region: ""}}}}
    expect: {deny: [cluster-settings], mentions: ["region"]}
    remedies: [{spec: {platform: {aws: {region: us-east-1}}}}]

  - name: a name for an Azure network
    create: {from: hostedcluster, spec: {platform: {type: Azure, azure: {vnetID: shop}}}}
    expect: {deny: [cluster-settings], mentions: ["vnetID"]}
    remedies: [{spec: {platform: {azure: {vnetID: /subscriptions/11111111-2222-3333-4444-555555555555/resourcegroups/shop/providers/microsoft.network/virtualnetworks/shop}}}}]

  - name: a network for an Azure security group
    create: {from: hostedcluster, spec: {platform: {type: Azure, azure: {securityGroupID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/shop}}}}
    expect: {deny: [cluster-settings], mentions: ["securityGroupID"]}
    remedies: [{spec: {platform: {azure: {securityGroupID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/shop/providers/Microsoft.Network/networkSecurityGroups/shop}}}}]

  - name: managed identities in the German cloud warn
    create: {from: hostedcluster, spec: {platform: {type: Azure, azure: {cloud: AzureGermanCloud, azureAuthenticationConfig: {azureAuthenticationConfigType: ManagedIdentities}}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {platform: {azure: {cloud: AzurePublicCloud}}}}]

  - name: an empty agent namespace
    create: {from: hostedcluster, spec: {platform: {type: Agent, agent: {agentNamespace: ""}}}}
    expect: {deny: [cluster-settings], mentions: ["agentNamespace"]}
    remedies: [{spec: {platform: {agent: {agentNamespace: agents}}}}]

  - name: KubeVirt credentials with no Secret
    create: {from: hostedcluster, spec: {platform: {type: KubeVirt, kubevirt: {credentials: {infraNamespace: vms}}}}}
    expect: {deny: [cluster-settings], mentions: ["infraKubeConfigSecret"]}
    remedies: [{spec: {platform: {kubevirt: {credentials: {infraKubeConfigSecret: {name: infra, key: kubeconfig}}}}}}]

  - name: PowerVS credentials with no name
    create: {from: hostedcluster, spec: {platform: {type: PowerVS, powervs: {storageOperatorCloudCreds: {}}}}}
    expect: {deny: [cluster-settings], mentions: ["storageOperatorCloudCreds.name"]}
    remedies: [{spec: {platform: {powervs: {storageOperatorCloudCreds: {name: storage}}}}}]

  # Encryption of Secrets.
  - name: AWS KMS on Azure
    create: {from: hostedcluster, spec: {platform: *azure, secretEncryption: {type: kms, kms: {provider: AWS, aws: {region: us-east-1}}}}}
    expect: {deny: [cluster-settings], mentions: ["kms.provider"]}
    remedies:
      - {spec: {secretEncryption: {type: kms, kms: {provider: Azure, aws: null, azure: {workloadIdentity: {clientID: 11111111-2222-3333-4444-555555555555}}}}}}
      - {spec: {secretEncryption: {type: aescbc, kms: null, aescbc: {activeKey: {name: key}}}}}

  - name: AWS KMS on no platform warns
    create: {from: hostedcluster, spec: {secretEncryption: {type: kms, kms: {provider: AWS, aws: {region: us-east-1}}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {platform: *aws}}]

  - name: a managed identity for KMS on self-managed Azure
    create: {from: hostedcluster, spec: {platform: *azure, secretEncryption: {type: kms, kms: {provider: Azure, azure: {kms: {credentialsSecretName: kms}}}}}}
    expect: {deny: [cluster-settings], mentions: ["workloadIdentity"]}
    remedies: [{spec: {secretEncryption: {type: kms, kms: {azure: {kms: null, workloadIdentity: {clientID: 11111111-2222-3333-4444-555555555555}}}}}}]

  - name: a workload identity for KMS beside managed identities warns
    create: {from: hostedcluster, spec: {platform: {type: Azure, azure: {azureAuthenticationConfig: {azureAuthenticationConfigType: ManagedIdentities}}}, secretEncryption: {type: kms, kms: {provider: Azure, azure: {workloadIdentity: {clientID: 11111111-2222-3333-4444-555555555555}}}}}}
    expect: {warn: [cluster-settings], mentions: ["azure.kms"]}

  - name: a managed HSM below 4.22
    create: {from: hostedcluster, spec: {platform: *azure, secretEncryption: {type: kms, kms: {provider: Azure, azure: {keyVaultType: ManagedHSM, workloadIdentity: {clientID: 11111111-2222-3333-4444-555555555555}}}}}}
    expect: {deny: [cluster-settings], mentions: ["4.22"]}
    remedies:
      - {spec: {secretEncryption: {type: kms, kms: {azure: {keyVaultType: KeyVault}}}}}
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.22.1-multi"}}}

  - name: IBM Cloud's KMS with no key
    create: {from: hostedcluster, spec: {platform: {type: IBMCloud}, secretEncryption: {type: kms, kms: {provider: IBMCloud, ibmcloud: {region: us-south, keyList: [], auth: {type: Managed}}}}}}
    expect: {deny: [cluster-settings], mentions: ["keyList"]}
    remedies: [{spec: {secretEncryption: {type: kms, kms: {ibmcloud: {keyList: [{crkID: a}]}}}}}]

  - name: IBM Cloud's KMS with no credentials
    create: {from: hostedcluster, spec: {platform: {type: IBMCloud}, secretEncryption: {type: kms, kms: {provider: IBMCloud, ibmcloud: {region: us-south, keyList: [{crkID: a}], auth: {type: Unmanaged}}}}}}
    expect: {deny: [cluster-settings], mentions: ["credentials.name"]}
    remedies: [{spec: {secretEncryption: {type: kms, kms: {ibmcloud: {auth: {unmanaged: {credentials: {name: kms}}}}}}}}]

  # References, sizes and times.
  - name: a trust bundle with no name
    create: {from: hostedcluster, spec: {additionalTrustBundle: {}}}
    expect: {deny: [cluster-settings], mentions: ["additionalTrustBundle.name"]}
    remedies: [{spec: {additionalTrustBundle: {name: ca}}}]

  - name: a name that no Secret can have warns
    create: {from: hostedcluster, spec: {pullSecret: {name: Pull Secret}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {pullSecret: {name: pull-secret}}}]

  - name: an SSH key and an audit webhook with no name pass
    create: {from: hostedcluster, spec: {sshKey: {}, auditWebhook: {}}}
    expect: {quiet: true}

  - name: an unmanaged etcd with no client Secret
    create: {from: hostedcluster, spec: {etcd: {managementType: Unmanaged, managed: null, unmanaged: {tls: {clientSecret: {}}}}}}
    expect: {deny: [cluster-settings], mentions: ["clientSecret.name"]}
    remedies: [{spec: {etcd: {unmanaged: {tls: {clientSecret: {name: etcd}}}}}}]

  - name: an etcd volume of size "0"
    create: {from: hostedcluster, spec: {etcd: {managed: {storage: {persistentVolume: {size: "0"}}}}}}
    expect: {deny: [cluster-settings], mentions: ["size"]}
    remedies: [{spec: {etcd: {managed: {storage: {persistentVolume: {size: 0.5Gi}}}}}}]

  - name: an etcd volume of size 0
    create: {from: hostedcluster, spec: {etcd: {managed: {storage: {persistentVolume: {size: 0}}}}}}
    expect: {deny: [cluster-settings], mentions: ["size"]}
    remedies: [{spec: {etcd: {managed: {storage: {persistentVolume: {size: 0.5Gi}}}}}}]

  - name: an etcd volume of size 0.0Gi
    create: {from: hostedcluster, spec: {etcd: {managed: {storage: {persistentVolume: {size: 0.0Gi}}}}}}
    expect: {deny: [cluster-settings], mentions: ["size"]}
    remedies: [{spec: {etcd: {managed: {storage: {persistentVolume: {size: 0.5Gi}}}}}}]

  - name: an etcd volume of size -8Gi
    create: {from: hostedcluster, spec: {etcd: {managed: {storage: {persistentVolume: {size: -8Gi}}}}}}
    expect: {deny: [cluster-settings], mentions: ["size"]}
    remedies: [{spec: {etcd: {managed: {storage: {persistentVolume: {size: 0.5Gi}}}}}}]

  - name: a storage class that cannot exist warns
    create: {from: hostedcluster, spec: {etcd: {managed: {storage: {persistentVolume: {storageClassName: Fast SSD}}}}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {etcd: {managed: {storage: {persistentVolume: {storageClassName: ""}}}}}}]

  - name: an infraID that no label can hold
    create: {from: hostedcluster, spec: {infraID: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    expect: {deny: [cluster-settings], mentions: ["spec.infraID"]}
    remedies: [{spec: {infraID: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}]

  - name: a pause with no time zone warns
    create: {from: hostedcluster, spec: {pausedUntil: "2030-01-31T18:00:00"}}
    expect: {warn: [cluster-settings], mentions: ["nothing is paused"]}
    remedies:
      - {spec: {pausedUntil: "2030-01-31T18:00:00Z"}}
      - {spec: {pausedUntil: "true"}}

  - name: a provisioning time beyond 292 years warns
    create: {from: hostedcluster, spec: {autoscaling: {maxNodeProvisionTime: 9999999h}}}
    expect: {warn: [cluster-settings]}
    remedies: [{spec: {autoscaling: {maxNodeProvisionTime: 15m}}}]

  # Annotations.
  - name: a grace period in days
    old: {from: hostedcluster}
    change: {metadata: {annotations: {hypershift.openshift.io/destroy-grace-period: 2d}}}
    expect: {deny: [cluster-settings], mentions: ["use 48h"]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/destroy-grace-period: 48h}}}]

  - name: one catalog image of three
    create: {from: hostedcluster, metadata: {annotations: {hypershift.openshift.io/redhat-operators-catalog-image: "a@sha256:1"}}}
    expect: {deny: [cluster-settings], mentions: ["all or none"]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/community-operators-catalog-image: "a@sha256:2", hypershift.openshift.io/certified-operators-catalog-image: "a@sha256:3"}}}]

  - name: a catalog image by tag
    create: {from: hostedcluster, metadata: {annotations: {hypershift.openshift.io/redhat-operators-catalog-image: "a:1"}}}
    expect: {deny: [cluster-settings], mentions: ["has no digest"]}
    remedies: [{spec: {olmCatalogPlacement: guest}}]

  - name: Azure's spelling of a probe mode on AWS warns
    create: {from: hostedcluster, metadata: {annotations: {hypershift.openshift.io/aws-load-balancer-health-probe-mode: shared}}, spec: {platform: *aws}}
    expect: {warn: [cluster-settings]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/aws-load-balancer-health-probe-mode: Shared}}}]

  - name: a probe port of 0 warns
    create: {from: hostedcluster, metadata: {annotations: {hypershift.openshift.io/shared-load-balancer-health-probe-port: "0"}}, spec: {platform: *azure}}
    expect: {warn: [cluster-settings]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/shared-load-balancer-health-probe-port: "10256"}}}]

  - name: a request override with no resource warns
    old: {from: hostedcluster}
    change: {metadata: {annotations: {resource-request-override.hypershift.openshift.io/etcd.etcd: 2Gi}}}
    expect: {warn: [cluster-settings]}
    remedies: [{metadata: {annotations: {resource-request-override.hypershift.openshift.io/etcd.etcd: memory=2Gi}}}]

  - name: a machine patch that is not a list
    create: {from: hostedcluster, metadata: {annotations: {hypershift.openshift.io/kubevirt-vm-jsonpatch: '{"op": "add"}'}}, spec: {platform: {type: KubeVirt}}}
    expect: {deny: [cluster-settings], mentions: ["JSON patch"]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/kubevirt-vm-jsonpatch: '[{"op": "add", "path": "/a", "value": 1}]'}}}]

  # Ports and networks.
  - name: an OAuth node port of 8443 warns
    create: {from: hostedcluster, spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 8443}}}, *konnectivity, *ignition]}}
    expect: {warn: [service-publishing], mentions: ["30000-32767"]}
    remedies: [{spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 30443}}}, *konnectivity, *ignition]}}]

  - name: a node port above 65535
    create: {from: hostedcluster, spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 70000}}}, *konnectivity, *ignition]}}
    expect: {deny: [service-publishing], mentions: ["70000"]}
    remedies:
      - {spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 30443}}}, *konnectivity, *ignition]}}
      - {spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 0}}}, *konnectivity, *ignition]}}

  - name: a negative node port
    create: {from: hostedcluster, spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: -1}}}, *konnectivity, *ignition]}}
    expect: {deny: [service-publishing]}

  - name: a node port range that runs backwards
    create: {from: hostedcluster, spec: {configuration: {network: {serviceNodePortRange: 32767-30000}}}}
    expect: {deny: [service-publishing], mentions: ["backwards"]}
    remedies:
      - {spec: {configuration: {network: {serviceNodePortRange: 20000-32767}}}}
      - {spec: {platform: {type: IBMCloud}}}

  - name: a Route's hostname in upper case warns
    create: {from: hostedcluster, spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: Route, route: {hostname: OAuth.example.com}}}, *konnectivity, *ignition]}}
    expect: {warn: [service-publishing]}
    remedies: [{spec: {services: [*api, {service: OAuthServer, servicePublishingStrategy: {type: Route, route: {hostname: oauth.example.com}}}, *konnectivity, *ignition]}}]

  - name: an API server port of 0
    create: {from: hostedcluster, spec: {networking: {apiServer: {port: 0}}}}
    expect: {deny: [network-settings], mentions: ["apiServer.port"]}
    remedies:
      - {spec: {networking: {apiServer: {port: 443}}}}
      - {spec: {networking: {apiServer: {port: null}}}}

  - name: an API server port above 65535
    create: {from: hostedcluster, spec: {networking: {apiServer: {port: 65536}}}}
    expect: {deny: [network-settings]}

  - name: an allowed block that is no CIDR warns
    create: {from: hostedcluster, spec: {networking: {apiServer: {allowedCIDRBlocks: [10.0.0.0/8, 10.0.0.0/33]}}}}
    expect: {warn: [network-settings], mentions: ["10.0.0.0/33"]}
    remedies: [{spec: {networking: {apiServer: {allowedCIDRBlocks: [10.0.0.0/8]}}}}]

  - name: a KubeVirt network in the default join subnet warns despite v4InternalSubnet
    create: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.5-multi"}, platform: {type: KubeVirt}, networking: {machineNetwork: [{cidr: 100.66.8.0/24}]}, operatorConfiguration: {clusterNetworkOperator: {ovnKubernetesConfig: {v4InternalSubnet: 100.70.0.0/16}}}}}
    expect: {warn: [network-overlap], mentions: ["v0.1.77"]}
    remedies: [{spec: {networking: {machineNetwork: [{cidr: 100.67.8.0/24}]}}}]

  # A stored cluster keeps its faults through an update, and gets no new ones.
  - name: a faulty cluster takes an upgrade
    old: {from: hostedcluster, <<: *faulty}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi"}}}
    expect: {quiet: true}

  - name: a faulty cluster takes changes beside each fault
    old: {from: hostedcluster, <<: *faulty}
    change: {metadata: {annotations: {resource-request-override.hypershift.openshift.io/etcd.etcd: memory=2Gi}}, spec: {labels: {team: shop}, tolerations: [{key: new}, *bad-toleration], pausedUntil: "true", platform: {azure: {topology: Public}}, networking: {apiServer: {allowedCIDRBlocks: [10.0.0.0/8]}}, secretEncryption: {kms: {azure: {keyVaultAccess: Public, kms: {}}}}, configuration: {proxy: {httpProxy: "http://proxy"}, apiServer: {servingCerts: {namedCertificates: [{names: [a.example.com], servingCertificate: {name: a}}, *bad-certificate]}}, oauth: {identityProviders: [{name: users, type: LDAP, ldap: {}}]}}}}
    expect: {quiet: true}

  - name: a faulty cluster is denied a second bad toleration
    old: {from: hostedcluster, <<: *faulty}
    change: {spec: {tolerations: [*bad-toleration, {key: other, operator: Exists, value: "yes"}]}}
    expect: {deny: [cluster-settings], mentions: ["spec.tolerations[1]"]}

  - name: a faulty cluster is denied another bad proxy
    old: {from: hostedcluster, <<: *faulty}
    change: {spec: {configuration: {proxy: {httpsProxy: "192.0.2.9:3128"}}}}
    expect: {deny: [cluster-settings]}

  - name: fields that cannot be read do not call for a check while they stay as they are
    old: {from: hostedcluster, spec: {platform: {aws: {endpointAccess: 1}}, configuration: {authentication: {type: false}, apiServer: {}}}}
    change: {metadata: {labels: {team: shop}}}
    expect: {quiet: true}
