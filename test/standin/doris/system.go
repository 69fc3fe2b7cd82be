package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

var kernelSetting = regexp.MustCompile(`^(vm|fs|net|kernel)(\.[a-z0-9_-]+)+=.+$`)

// sysctl checks its arguments, and changes nothing.
func sysctl(args []string) error {
	if len(args) < 2 || args[0] != "-w" {
		return errors.New("usage: sysctl -w KEY=VALUE")
	}
	for _, setting := range args[1:] {
		if !kernelSetting.MatchString(setting) {
			return fmt.Errorf("sysctl: malformed setting %q", setting)
		}
	}
	return nil
}

// swapoff checks its arguments, and changes nothing.
func swapoff(args []string) error {
	if !slices.Equal(args, []string{"-a"}) {
		return errors.New("usage: swapoff -a")
	}
	return nil
}
