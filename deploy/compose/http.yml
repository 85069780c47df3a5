# Without BACKSTAY_DOMAIN nothing is added, and nothing is public.
services: {}
