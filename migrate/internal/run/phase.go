package run

// Phase says how far a migration has come. Its text is stored.
type Phase string

// The phases. Those in -ing mean that a command is running or was interrupted.
const (
	NotStarted  Phase = "not_started"
	Prepared    Phase = "prepared"
	Starting    Phase = "starting"
	Started     Phase = "started"
	CuttingOver Phase = "cutting_over"
	CutOver     Phase = "cut_over"
	Finalizing  Phase = "finalizing"
	Finalized   Phase = "finalized"
	RollingBack Phase = "rolling_back"
	RolledBack  Phase = "rolled_back"
)
