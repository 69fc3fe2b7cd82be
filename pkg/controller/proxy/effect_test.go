package proxy

import (
	"testing"

	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	resources "github.com/dbwright/dbwright/pkg/resources/proxy"
)

func TestTheRegistryOutranksTheFile(t *testing.T) {
	const admin = "{user: admin, password: first}"
	for _, tc := range []struct{ edit, want, loginAfter string }{
		{"authority: {users: [{user: admin, password: second}]}", "user admin@% is refused with its password", "second"},
		{"authority: {users: [{user: other, password: second}]}", "user admin@% still exists, and user other@% does not exist", "second"},
		{"authority: {users: [" + admin + ", {user: app, password: third}]}", "user app@% does not exist", "first"},
		{"props: {sql-show: false}", `sql-show is "true" and not "false"`, "first"},
		{"props: {sql-show: null}, authority: {privilege: {type: ALL_PERMITTED}}", `sql-show is "true" and not "false"`, "first"},
		{"props: {proxy-frontend-database-protocol-type: PostgreSQL}", "clients must speak MySQL and not PostgreSQL", "first"},
	} {
		scenario(t, func(f *fixture) {
			f.createNode(withConfig(inCluster + ", props: {sql-show: true}, authority: {users: [" + admin + "]}"))
			f.settle()
			f.expect(v1alpha1.ConditionConfigInEffect, "True")
			f.Equal("the owners of a login that a registry holds too", f.secret("demo-proxy-login").OwnerReferences, "[]")
			kept := f.login()

			f.editNode(withConfig(tc.edit))
			f.settle()
			f.expect(v1alpha1.ConditionConfigInEffect, "False RegistryOutranksFile")
			f.expect(v1alpha1.ConditionConfigInEffect, tc.want)
			f.expect(v1alpha1.ConditionReady, "True")
			kept.Proven = ""
			f.Equal("the login", f.login(), kept)
			f.ExpectQuiet()

			f.registry.empty()
			f.settle()
			f.expect(v1alpha1.ConditionConfigInEffect, "True")
			f.Equal("the password", f.login().Password, tc.loginAfter)
			logins := f.registry.empty()
			f.ExpectQuiet()
			f.Equal("the logins once it is proven", f.registry.empty(), logins)
		})
	}
}

func TestAConfigThatCannotBeVerified(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode(withConfig(inCluster + ", authority: {users: [{user: a@192.0.2.1, password: b}]}"))
		f.settle()
		f.expect(v1alpha1.ConditionConfigInEffect, "False NotVerified")
		f.expect(v1alpha1.ConditionReady, "True")
		f.ExpectQuiet()
	})
}

func TestTheBuiltInLoginIsReported(t *testing.T) {
	for _, protocol := range []string{"MySQL", "PostgreSQL"} {
		scenario(t, func(f *fixture) {
			f.registry.held = &resources.Server{Protocol: resources.MySQL, Users: []resources.User{{Name: "root", Host: resources.AnyHost, Password: "root"}}}
			f.createNode(withConfig(inCluster + ", props: {proxy-frontend-database-protocol-type: " + protocol + "}"))
			f.settle()
			f.expect(v1alpha1.ConditionReady, "False BuiltInLoginOpen")
			f.ExpectQuiet()
		})
	}
}

func TestAnUpgradeThatWouldOpenRootIsRefused(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode("spec: {serverVersion: 5.3.2, bootstrap: {serverConfig: {" + inCluster + "}}}")
		f.settle()
		files := f.files()
		f.editNode("spec: {serverVersion: 5.4.1}")
		f.settle()
		f.expect(v1alpha1.ConditionConfigReady, "False UpgradeRefused")
		f.Equal("the files", f.files(), files)

		f.editNode(withConfig("mode: {repository: {props: {namespace: new}}}"))
		f.settle()
		f.expect(v1alpha1.ConditionConfigInEffect, "True")
	})
}

func TestALoginDoesNotProveTheProtocol(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode(withConfig(inCluster + ", props: {proxy-frontend-database-protocol-type: PostgreSQL}"))
		f.settle()
		f.editNode(withConfig("props: {proxy-frontend-database-protocol-type: openGauss}"))
		f.settle()
		f.expect(v1alpha1.ConditionConfigInEffect, `is "PostgreSQL" and not "openGauss"`)
		f.Equal("the published protocol", f.login().Protocol, resources.PostgreSQL)
	})
}

func TestAGeneratedPasswordOutlivesItsEditWhileTheRegistryHasIt(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode(withConfig(inCluster))
		f.settle()
		old := f.files()
		f.putSecret("demo-proxy-login", "mine")
		f.settle()
		f.expect(v1alpha1.ConditionConfigInEffect, "False RegistryOutranksFile")
		f.secret(old)
		f.registry.empty()
		f.settle()
		f.Equal("the Secrets", f.names("secrets"), []string{f.files(), "demo-proxy-login"})
	})
}
