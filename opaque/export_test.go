package opaque

// ForgetKeys puts the process back as it was before SetKeys.
func ForgetKeys() { processKeys.Store(nil) }
