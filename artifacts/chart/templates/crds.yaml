{{- /* They are templates because Helm never upgrades what a chart has in crds/. */}}
{{- if .Values.crds }}
{{- range $name, $group := include "dbwright.groups" . | fromYaml }}
{{- if get $.Values.groups $name }}
{{- range $group.apis }}
{{ include "dbwright.files" (list $ (printf "definitions/%s_*.yaml" .)) }}
{{- end }}
{{- end }}
{{- end }}
{{- /* What a "kubectl delete" has met stays in force, but Terminating for good, so a release that took it would never be ready. */}}
{{- range include "dbwright.files" (list . "base/guard.yaml") | splitList "\n---\n" | rest }}
{{- $guard := fromYaml . }}
{{- if not (lookup $guard.apiVersion $guard.kind "" $guard.metadata.name | dig "metadata" "deletionTimestamp" "") }}
---
{{ . }}
{{- end }}
{{- end }}
{{- end }}
