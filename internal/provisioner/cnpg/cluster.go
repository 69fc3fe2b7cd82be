package cnpg

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cluster holds the fields of CloudNativePG's resource that are set or read here.
type Cluster struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   spec   `json:"spec"`
	Status status `json:"status,omitzero"`
}

type spec struct {
	Description     string `json:"description,omitempty"`
	ImageName       string `json:"imageName,omitempty"`
	ImagePullPolicy string `json:"imagePullPolicy,omitempty"`
	PostgresUID     *int32 `json:"postgresUID,omitempty"`
	PostgresGID     *int32 `json:"postgresGID,omitempty"`
	LogLevel        string `json:"logLevel,omitempty"`

	Instances       int32   `json:"instances"`
	MinSyncReplicas *int32  `json:"minSyncReplicas,omitempty"`
	MaxSyncReplicas *int32  `json:"maxSyncReplicas,omitempty"`
	Replica         replica `json:"replica,omitzero"`
	Storage         storage `json:"storage"`
	Backup          backup  `json:"backup,omitzero"`

	Bootstrap             bootstrap    `json:"bootstrap,omitzero"`
	EnableSuperuserAccess *bool        `json:"enableSuperuserAccess,omitempty"`
	SuperuserSecret       reference    `json:"superuserSecret,omitzero"`
	Certificates          certificates `json:"certificates,omitzero"`

	StartDelay            *int32 `json:"startDelay,omitempty"`
	StopDelay             *int32 `json:"stopDelay,omitempty"`
	SwitchoverDelay       *int32 `json:"switchoverDelay,omitempty"`
	FailoverDelay         *int32 `json:"failoverDelay,omitempty"`
	PrimaryUpdateStrategy string `json:"primaryUpdateStrategy,omitempty"`
	PrimaryUpdateMethod   string `json:"primaryUpdateMethod,omitempty"`
}

type (
	replica struct {
		Enabled *bool  `json:"enabled,omitempty"`
		Source  string `json:"source,omitempty"`
	}
	storage struct {
		Size         string `json:"size,omitempty"`
		StorageClass string `json:"storageClass,omitempty"`
	}
	backup struct {
		RetentionPolicy string `json:"retentionPolicy,omitempty"`
		Target          string `json:"target,omitempty"`
	}
	bootstrap struct {
		InitDB application `json:"initdb,omitzero"`
		// A cluster that was handed over may have begun in one of these ways.
		Recovery   application `json:"recovery,omitzero"`
		BaseBackup application `json:"pg_basebackup,omitzero"`
	}
	application struct {
		Database string    `json:"database,omitempty"`
		Owner    string    `json:"owner,omitempty"`
		Secret   reference `json:"secret,omitzero"`
	}
	reference struct {
		Name string `json:"name"`
	}
	certificates struct {
		ServerCASecret       string   `json:"serverCASecret,omitempty"`
		ServerTLSSecret      string   `json:"serverTLSSecret,omitempty"`
		ReplicationTLSSecret string   `json:"replicationTLSSecret,omitempty"`
		ClientCASecret       string   `json:"clientCASecret,omitempty"`
		ServerAltDNSNames    []string `json:"serverAltDNSNames,omitempty"`
	}
)

type status struct {
	Phase          string   `json:"phase,omitempty"`
	PhaseReason    string   `json:"phaseReason,omitempty"`
	CurrentPrimary string   `json:"currentPrimary,omitempty"`
	InstanceNames  []string `json:"instanceNames,omitempty"`
	// InstancesStatus lists pods by their state.
	InstancesStatus map[string][]string `json:"instancesStatus,omitempty"`
}
