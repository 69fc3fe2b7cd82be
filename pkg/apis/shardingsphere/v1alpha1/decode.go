package v1alpha1

import (
	"errors"
	"regexp"

	"k8s.io/apimachinery/pkg/util/json"
)

// Unreadable says why a spec did not decode, in which case the rest of it is not to be trusted. The upstream
// operator's schema stores values that the embedded Kubernetes types do not hold, such as a probe's period of 2^31.
type Unreadable string

// Parsing a quantity computes the power, which takes for ever if the exponent is long.
var (
	endlessDivisor = regexp.MustCompile(`"divisor":\s*"[-+.0-9]+[eE][-+]?[0-9]{3}`)
	endlessTarget  = regexp.MustCompile(`"target":\s*\{[^{}]*alue":\s*"[-+.0-9]+[eE][-+]?[0-9]{3}`)
)

func decode[Plain any](data []byte, into *Plain, endless *regexp.Regexp) Unreadable {
	err := errors.New("a quantity has an exponent of more than two digits")
	if !endless.Match(data) {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return Unreadable(err.Error())
	}
	return ""
}

// UnmarshalJSON never fails. It sets Unreadable instead.
func (s *ComputeNodeSpec) UnmarshalJSON(data []byte) error {
	type spec ComputeNodeSpec
	s.Unreadable = decode(data, (*spec)(s), endlessDivisor)
	return nil
}

// UnmarshalJSON never fails. It sets Unreadable instead.
func (s *ProxySpec) UnmarshalJSON(data []byte) error {
	type spec ProxySpec
	s.Unreadable = decode(data, (*spec)(s), endlessTarget)
	return nil
}

// UnmarshalJSON never fails. What it cannot read, the controller writes afresh.
func (s *ComputeNodeStatus) UnmarshalJSON(data []byte) error {
	type status ComputeNodeStatus
	_ = json.Unmarshal(data, (*status)(s))
	return nil
}

// UnmarshalJSON never fails. What it cannot read, the controller writes afresh.
func (s *ProxyStatus) UnmarshalJSON(data []byte) error {
	type status ProxyStatus
	_ = json.Unmarshal(data, (*status)(s))
	return nil
}
