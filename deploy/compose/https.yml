# Included when BACKSTAY_DOMAIN is set: the only ports that are open to the world.
services:
  caddy:
    image: ${CADDY_IMAGE:-caddy:2.10.2-alpine}
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp, /config]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 256m
    logging:
      driver: json-file
      options: { max-size: 10m, max-file: "3" }
    environment:
      BACKSTAY_DOMAIN: ${BACKSTAY_DOMAIN}
    ports: ["80:80", "443:443"]
    networks: [public]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data

volumes:
  caddy:
