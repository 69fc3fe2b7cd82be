package rds

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
)

// Moto is a running moto server. Each front on it has an AWS account of its own.
type Moto struct {
	url      string
	process  *exec.Cmd
	client   *http.Client
	accounts atomic.Int64
}

var listening = regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)`)

// StartMoto runs moto on a free loopback port. It installs moto first if need be, which takes the network.
func StartMoto() (*Moto, error) {
	_, source, _, _ := runtime.Caller(0)
	install := exec.Command(filepath.Join(filepath.Dir(source), "../../../hack/install-moto"))
	install.Stderr = os.Stderr
	server, err := install.Output()
	if err != nil {
		return nil, fmt.Errorf("installing moto: %w", err)
	}
	// setpriv ends it with us, should we die without cleaning up.
	process := exec.Command("setpriv", "--pdeathsig", "KILL", strings.TrimSpace(string(server)), "--host", "127.0.0.1", "--port", "0")
	process.Env = []string{
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"MOTO_EC2_LOAD_DEFAULT_AMIS=false",
	}
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting moto: %w", err)
	}
	m := &Moto{process: process, client: &http.Client{Transport: &http.Transport{}}}
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			m.url = match[1]
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return m, nil
		}
	}
	m.Stop()
	return nil, errors.New("moto did not start:\n" + strings.Join(said, "\n"))
}

// Stop ends the server.
func (m *Moto) Stop() {
	_ = m.process.Process.Kill()
	_ = m.process.Wait()
}

// post returns moto's answer, which may be an error document.
func (m *Moto) post(account, form string) ([]byte, error) {
	request, err := http.NewRequest(http.MethodPost, m.url, strings.NewReader(form))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	// moto finds the service and the region here, and checks no signature.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=front/20260101/"+Region+"/rds/aws4_request, Signature=0")
	request.Header.Set("X-Moto-Account-Id", account)
	response, err := m.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// forward puts a request to moto. Descriptions are kept until the next write, since moto is slow.
func (f *Front) forward(form url.Values) (*element, *Fault) {
	key := form.Encode()
	body, known := f.described[key]
	if !known {
		var err error
		if body, err = f.moto.post(f.account, key); err != nil {
			return nil, f.broken(err)
		}
	}
	if strings.HasPrefix(form.Get("Action"), "Describe") {
		f.described[key] = body
	} else {
		clear(f.described)
	}
	answer, err := parse(body)
	if err != nil {
		return nil, f.broken(fmt.Errorf("%s: %w: %s", form.Get("Action"), err, body))
	}
	if answer.XMLName.Local == "ErrorResponse" {
		return nil, &Fault{Code: answer.get("Code"), Message: answer.get("Message")}
	}
	return answer, nil
}

// must is forward for a request of the front's own.
func (f *Front) must(form url.Values) *element {
	answer, fault := f.forward(form)
	if fault != nil {
		f.t.Errorf("the RDS stand-in: %s: %v", form.Get("Action"), fault)
		return &element{}
	}
	return answer
}

func (f *Front) broken(err error) *Fault {
	f.t.Errorf("the RDS stand-in: %v", err)
	return &Fault{Code: "InternalFailure", Message: err.Error()}
}

func query(action string, pairs ...string) url.Values {
	form := url.Values{"Action": {action}, "Version": {"2014-10-31"}}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}
