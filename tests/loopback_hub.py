"""A stand-in for the Hub on the loopback address: enough of it to upload a repository and to load from one."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_dummyTokenOfTheLoopbackHub"
OWNER = "team"
_COMMIT = "c" * 40


class LoopbackHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        # Both go by type and id, as in "models/team/name".
        self.files, self.private = {}, {}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _reply(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(content), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def _refuse(self, status, message):
        self._reply({"error": message}, status, Content_Type="application/json")

    def do_POST(self):
        hub, path = self.server, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if path == "/api/validate-yaml":
            return self._reply({})
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self._refuse(401, f"Invalid credentials: {self.headers['Authorization']}")
        if path == "/api/repos/create":
            asked = json.loads(body)
            if asked["organization"] != OWNER:
                return self._refuse(403, "You may not write to this namespace")
            key = f"{asked.get('type', 'model')}s/{OWNER}/{asked['name']}"
            hub.files.setdefault(key, {})
            hub.private.setdefault(key, bool(asked.get("private") or asked.get("visibility") == "private"))
            return self._reply({"url": f"{hub.address}/{key.removeprefix('models/')}"})
        key, action = re.fullmatch(r"/api/(.+)/(preupload|commit)/main", path).groups()
        if action == "preupload":
            files = [file | {"uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]]
            return self._reply({"files": files})
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                hub.files[key][line["value"]["path"]] = base64.b64decode(line["value"]["content"])
        address = f"{hub.address}/{key.removeprefix('models/')}/commit/{_COMMIT}"
        return self._reply({"commitUrl": address, "commitOid": _COMMIT})

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        if match := re.fullmatch(r"/(spaces/)?([^/]+/[^/]+)/resolve/[^/]+/(.+)", path):
            content = hub.files.get((match[1] or "models/") + match[2], {}).get(match[3])
            if content is not None:
                return self._reply(content, ETag=f'"{hashlib.sha1(content).hexdigest()}"', X_Repo_Commit=_COMMIT)
        elif (match := re.fullmatch(r"/api/(\w+/([^/]+/[^/]+))(/tree/[^/]+|/revision/[^/]+)?", path)) and (
            files := hub.files.get(match[1])
        ) is not None:
            if "tree" in (match[3] or ""):
                return self._reply([{"type": "file", "path": n, "size": len(c), "oid": "0"} for n, c in files.items()])
            siblings = [{"rfilename": name} for name in files]
            return self._reply({"id": match[2], "sha": _COMMIT, "private": hub.private[match[1]], "siblings": siblings})
        return self._reply(b"", 404, X_Error_Code="EntryNotFound", X_Repo_Commit=_COMMIT)

    do_HEAD = do_GET
