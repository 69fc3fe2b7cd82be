package program

import (
	"errors"
	"strings"
)

// Option is an option under its short name, if it has one.
type Option struct{ Name, Value string }

// Syntax lists a program's options. A colon follows each that takes a value.
type Syntax struct {
	// Short is as for getopt. With "-:" in it, --text is the option "-" with that text as its value.
	Short string
	// Long maps a long name to the name that it is reported under.
	Long map[string]string
}

// Parse splits arguments into options and operands, which may be mixed.
func (s Syntax) Parse(args []string) (options []Option, operands []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if len(arg) < 2 || arg[0] != '-' {
			operands = append(operands, arg)
			continue
		}
		found, needsValue, err := s.expand(arg)
		if err != nil {
			return nil, nil, err
		}
		if needsValue {
			if len(args) == 0 {
				return nil, nil, errors.New("option requires an argument -- '" + strings.TrimLeft(arg, "-") + "'")
			}
			found[len(found)-1].Value, args = args[0], args[1:]
		}
		options = append(options, found...)
	}
	return options, operands, nil
}

// expand returns the options in one argument, and whether the next argument is the value of the last.
func (s Syntax) expand(arg string) (options []Option, needsValue bool, err error) {
	if long, isLong := strings.CutPrefix(arg, "--"); isLong && !strings.Contains(s.Short, "-") {
		long, value, hasValue := strings.Cut(long, "=")
		name, takesValue := strings.CutSuffix(s.Long[long], ":")
		if name == "" || hasValue && !takesValue {
			return nil, false, errors.New("unrecognized option '" + arg + "'")
		}
		return []Option{{name, value}}, takesValue && !hasValue, nil
	}
	for i := 1; i < len(arg); i++ {
		name := arg[i : i+1]
		switch {
		case name == ":" || !strings.Contains(s.Short, name):
			return nil, false, errors.New("invalid option -- '" + name + "'")
		case strings.Contains(s.Short, name+":"):
			return append(options, Option{name, arg[i+1:]}), i+1 == len(arg), nil
		}
		options = append(options, Option{Name: name})
	}
	return options, false, nil
}
