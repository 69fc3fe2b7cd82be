package api

// The ports on which openGauss members replicate. PostgreSQL replicates over SQLPort.
const (
	// ReplicationPort is localport in a replconninfo setting.
	ReplicationPort = SQLPort + 1
	// ReplicationServicePort is localservice.
	ReplicationServicePort = SQLPort + 4
	// ReplicationHeartbeatPort is localheartbeatport.
	ReplicationHeartbeatPort = SQLPort + 5
)
