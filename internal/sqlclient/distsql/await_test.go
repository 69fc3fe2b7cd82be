package distsql

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAChangeIsAwaitedForALimitedTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		err := await(t.Context(), "it", func() (bool, error) { return time.Since(start) >= time.Second, nil })
		if waited := time.Since(start); err != nil || waited != time.Second {
			t.Errorf("got %v after %v", err, waited)
		}
		err = await(t.Context(), "it", func() (bool, error) { return false, nil })
		if err == nil || !strings.Contains(err.Error(), "does not show it") {
			t.Errorf("a change that never shows gave %v", err)
		}
	})
}
