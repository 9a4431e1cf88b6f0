(ns linsweep.jepsen.edn
  "Writes values and histories as EDN for linsweep.

  `pr` will not do. It obeys settings such as *print-length*, prints some unequal values alike, and prints
  keywords that cannot be read back. Here two values get equal EDN only if they are equal. It is all ASCII, so
  it can also be a command's argument in any locale."
  (:require [clojure.java.io :as io]
            [clojure.string :as str])
  (:import (java.nio.charset StandardCharsets)
           (java.util List Map Set)))

(set! *warn-on-reflection* true)

(def ^:private longest-label 200)

(defn- quoted [text]
  (str \" (str/replace text #"[^ -~]|[\"\\]" #(str/join (for [c %] (format "\\u%04x" (int c))))) \"))

(defn- unicode?
  "False for a string that has half of a surrogate pair."
  [^String text]
  (.canEncode (.newEncoder StandardCharsets/UTF_8) text))

(defn- label
  "A short text that tells a person what x is."
  [x]
  (let [text (try (binding [*print-length* 20, *print-level* 5, *print-dup* false, *print-meta* false]
                    (if (coll? x) (pr-str x) (str x)))
                  (catch Exception _ (.getName (class x))))]
    (str/replace (subs text 0 (min (count text) longest-label)) #"[^ -~]" "?")))

(defn- plain-keyword? [x]
  (and (keyword? x)
       (every? #(re-matches #"[\w*+!?<>=.-]+" %) (remove nil? [(namespace x) (name x)]))))

(defn printer
  "Returns a function from a value to its EDN. It numbers the values that EDN has no form for, so one printer
  must print all the values that are to be compared."
  []
  (let [opaque (atom {})
        numbered (fn [x]
                   (when-not (contains? @opaque x)
                     (swap! opaque assoc x (str "#value [" (count @opaque) " " (quoted (label x)) "]")))
                   (@opaque x))]
    (fn edn [x]
      (let [items #(str/join " " (map edn %))]
        (cond (nil? x) "nil"
              (or (boolean? x) (integer? x) (ratio? x) (plain-keyword? x)) (str x)
              (decimal? x) (str x "M")
              (float? x) (binding [*print-dup* false] (pr-str (double x)))
              (and (string? x) (unicode? x)) (quoted x)
              (uuid? x) (str "#uuid " (quoted (str x)))
              (bytes? x) (str "#bytes " (quoted (str/join (map #(format "%02x" %) x))))
              (record? x) (numbered x)
              (instance? Map x) (str "{" (items (mapcat (juxt key val) x)) "}")
              (or (set? x) (instance? Set x)) (str "#{" (items x) "}")
              (or (sequential? x) (instance? List x)) (str "[" (items x) "]")
              :else (numbered x))))))

(defn- shown-value
  "Only the values of a client's :invoke and :ok decide a verdict. The nemesis's are labels on the page."
  [{:keys [process type value]}]
  (cond (= :nemesis process) (some-> value label)
        (#{:invoke :ok} type) value))

(defn write-history!
  "Writes one op to a line, with the fields that linsweep reads. `extra-fields` may name :key and :producer."
  [file edn ops extra-fields]
  (with-open [out (io/writer file)]
    (doseq [op ops]
      (.write out (str "{:process " (edn (:process op))
                       " :type " (edn (:type op))
                       " :f " (edn (:f op))
                       " :value " (edn (shown-value op))
                       (str/join (for [field extra-fields, :when (some? (field op))]
                                   (str " " field " " (edn (field op)))))
                       "}\n")))))
