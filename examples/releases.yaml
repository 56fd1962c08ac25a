# The Kubernetes versions on offer, for kubeadm.yaml. The images are made up.
- version: v1.33.1
  images: {ubuntu: ami-0133}
- version: v1.34.1
  images: {ubuntu: ami-0134}
- version: v1.35.1
  images: {ubuntu: ami-0135}
