package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The condition types of an OpenGauss resource.
const (
	// ConditionReady is true when every member serves and commits wait for the wanted quorum.
	ConditionReady = "Ready"
	// ConditionCredentialsReady is true when the owner's credentials are published, and the primary admits them.
	ConditionCredentialsReady = "CredentialsReady"
	// ConditionBootstrapCurrent is false while spec.bootstrap holds an edit that came too late to run, and
	// absent otherwise.
	ConditionBootstrapCurrent = "BootstrapCurrent"
	// ConditionCertificatesReady is true when the members have the wanted certificates.
	ConditionCertificatesReady = "CertificatesReady"
	// ConditionStorageReady is true when every member has a claim of the wanted size and class.
	ConditionStorageReady = "StorageReady"
	// ConditionWorkloadReady is true when the StatefulSet, its ConfigMap and its budget are as wanted.
	ConditionWorkloadReady = "WorkloadReady"
	// ConditionServicesReady is true when the Services and the role labels that steer them are as wanted.
	ConditionServicesReady = "ServicesReady"
	// ConditionPodsCurrent is true when every pod was made from the current spec.
	ConditionPodsCurrent = "PodsCurrent"
	// ConditionAgentsCurrent is true when every member runs the controller's agent image.
	ConditionAgentsCurrent = "AgentsCurrent"
	// ConditionHibernated is true once spec.hibernate has stopped every pod, false while they stop or
	// start again, and absent otherwise.
	ConditionHibernated = "Hibernated"
	// ConditionFailoverReady is true when the primary could be lost now, and no commit with it.
	ConditionFailoverReady = "FailoverReady"
	// ConditionHistoryIntact is false while a member keeps data that may hold commits which the primary lacks,
	// or has yet to be heard after an election that went ahead without it. It is absent otherwise.
	ConditionHistoryIntact = "HistoryIntact"
	// ConditionNetworkPolicyReady is true when the members have the wanted NetworkPolicy. It is absent
	// if they need none.
	ConditionNetworkPolicyReady = "NetworkPolicyReady"
	// ConditionRoutingReady is true when every table is routed as the specs ask. Roots and leaves have it.
	ConditionRoutingReady = "RoutingReady"
	// ConditionMycatReady is true when every Mycat pod serves the current routing. On a leaf it tells of
	// the root's.
	ConditionMycatReady = "MycatReady"
)

// State sums up the Ready condition in the upstream operator's words.
type State string

// The states.
const (
	StateReady    State = "READY"
	StateNotReady State = "NOT-READY"
)

// OpenGaussStatus is what the controller has seen and decided.
type OpenGaussStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions say what is well, and what to do about the rest.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Primary is the name of the primary's pod. While an election fences, it is the last primary's.
	// +optional
	Primary string `json:"primary,omitempty"`

	// Replication is the record from which every member's orders are derived.
	// +optional
	Replication Replication `json:"replication,omitzero"`

	// Requests answer the annotations that ask for one-off actions.
	// +optional
	// +listType=map
	// +listMapKey=action
	Requests []Request `json:"requests,omitempty"`

	// Database is the name of the application's database, once it exists.
	// +optional
	Database string `json:"database,omitempty"`
	// Owner is the name of the account that owns the application's database.
	// +optional
	Owner string `json:"owner,omitempty"`
	// UserCredentials is true if the Secret NAME-credentials is the user's own. None is generated then,
	// even while it is missing.
	// +optional
	UserCredentials bool `json:"userCredentials,omitempty"`
	// CredentialsVersion is the last resourceVersion of NAME-credentials whose password the role is known
	// to have had. Proxies are given a changed password only then.
	// +optional
	CredentialsVersion string `json:"credentialsVersion,omitempty"`

	// BootstrapVersion identifies spec.bootstrap.sql and spec.bootstrap.restore as they were when the data was made.
	// +optional
	BootstrapVersion string `json:"bootstrapVersion,omitempty"`

	// Backup tells what can be restored. It keeps its values while no primary runs.
	// +optional
	Backup *BackupSummary `json:"backup,omitempty"`
	// FromBackup is true once an empty primary has been set to restore spec.bootstrap.restore.
	// +optional
	FromBackup bool `json:"fromBackup,omitempty"`

	// Members describe the primary and each standby.
	// +optional
	// +listType=map
	// +listMapKey=name
	Members []MemberStatus `json:"members,omitempty"`

	// Routes is the routing from which this resource's Mycat is configured. A table keeps its route
	// for as long as a change to it is refused.
	// +optional
	// +listType=map
	// +listMapKey=cluster
	// +kubebuilder:validation:MaxItems=4096
	Routes []Route `json:"routes,omitempty"`

	// Standbys is the number of pods beside the primary's, for the scale subresource.
	// +optional
	Standbys int32 `json:"standbys"`
	// Selector selects the standbys' pods, for the scale subresource.
	// +optional
	Selector string `json:"selector,omitempty"`

	// State is READY or NOT-READY, and follows the Ready condition.
	// +optional
	State State `json:"opengaussStatus,omitempty"`
	// ReadyMaster is the number of ready primaries, in decimal.
	// +optional
	ReadyMaster string `json:"readyMaster,omitempty"`
	// ReadyReplicas is the number of ready standbys, in decimal.
	// +optional
	ReadyReplicas string `json:"readyReplicas,omitempty"`
	// ReadyMycat is the number of ready Mycat pods, in decimal.
	// +optional
	ReadyMycat string `json:"readyMycat,omitempty"`
	// MasterIPs holds the address of the primary's pod.
	// +optional
	// +listType=atomic
	MasterIPs []string `json:"masterIPs,omitempty"`
	// ReplicasIPs holds the addresses of the standbys' pods, by ordinal.
	// +optional
	// +listType=atomic
	ReplicasIPs []string `json:"replicasIPs,omitempty"`
	// MasterStatefulset is the name of the StatefulSet that holds all members.
	// +optional
	MasterStatefulset string `json:"masterStatefulset,omitempty"`
	// ReplicasStatefulset is the same name as masterStatefulset.
	// +optional
	ReplicasStatefulset string `json:"replicasStatefulset,omitempty"`
	// PersistentVolumeClaimName is the name of the primary's claim.
	// +optional
	PersistentVolumeClaimName string `json:"persistentVolumeClaimName,omitempty"`
}

// MemberStatus describes one member.
type MemberStatus struct {
	// Name is the name of its pod.
	Name string `json:"name"`
	// Role is primary or standby, once a primary has been chosen.
	// +optional
	Role string `json:"role,omitempty"`
	// Ready is true when it serves clients.
	Ready bool `json:"ready"`
	// Reason says in a word why it is not ready.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says more, in the words of whatever refused.
	// +optional
	Message string `json:"message,omitempty"`
}
