# dedicated-host and version-gate as a team would write them in Rego, for the benchmark to compare
# with. It has no waivers or settings, and leaves out what the benchmark's requests do not reach.
package peer

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": response,
}

default response := {"uid": "", "allowed": true}

response := {"uid": "", "allowed": false, "status": {"message": concat("\n", denials)}} if count(denials) > 0

object_now := input.request.object

machine := object_now.spec if input.request.kind.kind == "AWSMachine"

machine := object_now.spec.template.spec if input.request.kind.kind == "AWSMachineTemplate"

needs_tenancy contains "hostID" if machine.hostID != ""

needs_tenancy contains "hostAffinity" if machine.hostAffinity == "host"

needs_tenancy contains "dynamicHostAllocation" if machine.dynamicHostAllocation

denials contains concat("", ["[dedicated-host] ", field, " needs tenancy: host"]) if {
	some field in needs_tenancy
	object.get(machine, "tenancy", "") != "host"
}

denials contains "[dedicated-host] hostID and dynamicHostAllocation exclude each other" if {
	machine.hostID != ""
	machine.dynamicHostAllocation
}

denials contains "[dedicated-host] dynamicHostAllocation needs hostAffinity: host" if {
	machine.dynamicHostAllocation
	object.get(machine, "hostAffinity", "") != "host"
}

minor(version) := to_number(split(version, ".")[1])

denials contains concat("", ["[version-gate] ", gate, " needs versionGate: Acknowledge"]) if {
	input.request.kind.kind == "ROSAControlPlane"
	stored := input.request.oldObject
	stored.spec.version != object_now.spec.version
	not object.get(object_now.spec, "versionGate", "") in {"Acknowledge", "AlwaysAcknowledge"}
	some gate in ["4.16", "4.19", "4.20"]
	minor(stored.status.version) < minor(gate)
	minor(gate) <= minor(object_now.spec.version)
}
