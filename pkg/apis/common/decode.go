package common

import (
	"errors"
	"regexp"

	"k8s.io/apimachinery/pkg/util/json"
)

// Unreadable says why a spec did not decode, in which case the rest of it is not to be trusted. An upstream
// operator's schema stores values that the embedded Kubernetes types do not hold, such as a probe's period of 2^31.
type Unreadable string

// Decode is for the UnmarshalJSON of a spec, which must never fail. Parsing a quantity computes the power, which
// takes for ever if the exponent is long, so endless, if given, matches the JSON of any such.
func Decode[Plain any](data []byte, into *Plain, endless *regexp.Regexp) Unreadable {
	err := errors.New("a quantity has an exponent of more than two digits")
	if endless == nil || !endless.Match(data) {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return Unreadable(err.Error())
	}
	return ""
}
