//! A HostedCluster's `spec.secretEncryption`.

use super::values::Named;
use crate::read::{Opaque, Optional, ShortList, Text, view};

view! {
    pub struct SecretEncryption { "type" => kind: Text, "aescbc" => aescbc: Aescbc, "kms" => kms: Optional<Kms> }

    pub struct Aescbc { "activeKey" => active_key: Named }

    pub struct Kms {
        "provider" => provider: Text,
        "aws" => aws: Optional<Opaque>,
        "azure" => azure: Optional<AzureKms>,
        "ibmcloud" => ibmcloud: Optional<IbmCloudKms>,
    }

    pub struct AzureKms {
        "keyVaultType" => vault_type: Text,
        "kms" => managed_identity: Optional<Opaque>,
        "workloadIdentity" => workload_identity: Optional<Opaque>,
    }

    pub struct IbmCloudKms {
        "region" => region: Text,
        "keyList" => keys: ShortList<Opaque>,
        "auth" => auth: IbmCloudKmsAuth,
    }

    pub struct IbmCloudKmsAuth { "type" => kind: Text, "unmanaged" => unmanaged: IbmCloudCredentials }

    pub struct IbmCloudCredentials { "credentials" => credentials: Named }
}
