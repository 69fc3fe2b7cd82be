package common

import (
	"errors"
	"strings"
	"time"
)

// Timeout is a length of time from 500ms to 1h, such as 2s or 1m30s. Letter case does not matter. A
// number without a unit is refused.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="size(self) == 0 || self.lowerAscii().matches('^([0-9]{1,5}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$') && duration(self.lowerAscii()) >= duration('500ms') && duration(self.lowerAscii()) <= duration('1h')",message="must be a time with its unit, such as 2s, from 500ms to 1h"
type Timeout string

// Duration parses the time. An empty one is zero.
func (t Timeout) Duration() (time.Duration, error) {
	if t == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(strings.ToLower(string(t)))
	if err != nil || d < 500*time.Millisecond || d > time.Hour {
		return 0, errors.New("must be a time with its unit, such as 2s, from 500ms to 1h")
	}
	return d, nil
}
